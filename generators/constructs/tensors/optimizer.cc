// An optimizer step inside the function, with the state that it keeps.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteOptimizer(Builder& b) {
  Snippet s(b);
  s.Declare("weight", Home::kGlobal, "nn.Parameter(torch.tensor([1.0, -2.0])$DEVICE)");
  // Compiled, Adam works out its corrections in float32, where the usual betas lose four digits.
  s.Declare("optimizer", Home::kGlobal,
            "torch.optim.`SGD([$weight], lr=0.5, momentum=0.5);Adam([$weight], lr=0.5, betas=(0.5, "
            "0.75));Adagrad([$weight], lr=0.5, foreach=True)`");
  s.Write("$weight.grad = $x.detach().float().sum().clamp(-4, 4).repeat(2)");
  s.Write("$optimizer.step()");
  return s.Write("@x = $x + $weight.detach().sum()");
}

const Registration kOptimizerConstruct({.weight = 1, .statement = WriteOptimizer});

}  // namespace
}  // namespace branchsmith::generators
