// Modules and parameters that are made inside the function, or on their first call.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteLocalLayer(Builder& b) {
  Snippet s(b);
  if (b.rng().Percent(25)) {
    s.Declare("layer", Home::kGlobal, "nn.LazyBatchNorm1d(affine=`True;False`)$DEVICE");
    return s.Write("@r = $layer(torch.stack([$x, $y]).float().reshape(2, -1)[:, :2])");
  }
  return s.WriteOneOf({
      R"py(@x = nn.`ReLU();Softmax(-1);Hardtanh(-$float - 4, 4);
            Sequential(nn.ReLU(), nn.Tanh())`($x))py",
      R"py(@r = nn.`CrossEntropyLoss();CrossEntropyLoss(reduction="sum", label_smoothing=0.25);
            MSELoss()`($x.reshape(1, -1), $y.reshape(1, -1).softmax(-1)))py",
      R"py(@x = $x * nn.Parameter(`$y.detach();$y.detach().clone(), requires_grad=False;
            torch.ones_like($x)`))py",
      "@x = $x + nn.Buffer($y.detach().clone())",
  });
}

const Registration kLocalLayerConstruct({.weight = 4, .statement = WriteLocalLayer});

}  // namespace
}  // namespace branchsmith::generators
