// Normalisations and losses, which backends take apart into reductions, forward and backward.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteNormalisation(Builder& b) {
  GraphSnippet s(b, {.rank = {2, 5}, .is_floating = true});
  const Shape shape = s.type().shape;
  const int kind = b.rng().Within({0, 5});
  if (kind <= 1) {
    const Shape last(shape.end() - b.rng().Pick(std::array{1, 1, 2}), shape.end());
    s.With("last", fmt::format("[{}]", fmt::join(last, ", ")))
        .WithInput("weight", last)
        .WithInput("bias", last);
    return s.Write(
        R"py(@r = F.`layer_norm($x, $last, $weight, $bias;layer_norm($x, $last, None, $bias;
            layer_norm($x, $last;rms_norm($x, $last, $weight;rms_norm($x, $last``;, eps=0.25`))py");
  }
  s.WithInput("weight", {shape[1]}).WithInput("bias", {shape[1]});
  if (kind <= 3) {
    int groups = b.rng().Within({1, shape[1]});
    while (shape[1] % groups != 0) --groups;
    s.With("groups", groups)
        .WithInput("mean", {shape[1]})
        .WithInput("variance", {shape[1]}, Flavour::kPositive);
    return s.WriteOneOf({
        "@r = F.group_norm($x, $groups`;, $weight;, $weight, $bias``;, eps=0.25`)",
        ("@r = F.batch_norm($x, $mean.detach(), $variance.detach(), `$weight;None`, `$bias;None`, "
         "`True;False`, `0.1;0.5``;, 0.25`)"),
        "@r = F.`batch;instance`_norm($x, None, None, $weight, $bias, True)",
    });
  }
  Shape labels = shape;
  labels.erase(labels.begin() + 1);
  s.WithIndices("labels", labels, {0, shape[1] - 1});
  s.With("reduction", Choose(b.rng(), R"(reduction="`mean;sum;none`")"));
  return s.WriteOneOf({
      ("@r = F.cross_entropy($x, $labels`;, $weight.detach().abs()``;, ignore_index=1``;, "
       "label_smoothing=0.25`, $reduction)"),
      "@r = F.nll_loss($x, $labels`;, $weight.detach().abs()``;, ignore_index=0`, $reduction)",
      R"py(@r = F.`mse_loss($x, $y;smooth_l1_loss($x, $y, beta=0.5;huber_loss($x, $y, delta=2.0;
            binary_cross_entropy_with_logits($x, $y.sigmoid();cross_entropy($x, $y.softmax(1)`, $reduction))py",
  });
}

const Registration kNormalisationConstruct({.weight = 14,
                                            .traits = kIsPure,
                                            .statement = WriteNormalisation});

}  // namespace
}  // namespace branchsmith::generators
