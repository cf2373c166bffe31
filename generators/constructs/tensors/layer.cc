// Small real layers, with their parameters, buffers and training flag.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

struct Layer {
  int rank;
  int features;  // the dimension whose size is $size; the result has the input's shape
  std::string_view made;
  std::string_view call = "($x)";
};

constexpr auto kLayers = std::to_array<Layer>({
    {2, 1, "nn.Linear($size, $size`;, bias=False`)"},
    {3, 2, "nn.Linear($size, $size)"},
    {2, 1,
     "nn.Sequential(nn.Linear($size, 4), nn.`ReLU(inplace=True);GELU();Tanh()`, nn.Linear(4, "
     "$size))"},
    {2, 1, "nn.utils.parametrizations.weight_norm(nn.Linear($size, $size))"},
    {2, 1, "nn.LayerNorm($size`;, elementwise_affine=False`)"},
    {2, 1, "nn.RMSNorm($size)"},
    {3, 1, "nn.BatchNorm1d($size`;, momentum=None;, affine=False`)"},
    {3, 1, "nn.GroupNorm(1, $size)"},
    {3, 1, "nn.Conv1d($size, $size, 3, padding=1`;, groups=$size`)"},
    {4, 1, "nn.Conv2d($size, $size, `1;3, padding=1`)"},
    {4, 1, "nn.Sequential(nn.Conv2d($size, $size, 1), nn.BatchNorm2d($size), nn.ReLU())"},
    {2, 1, "nn.PReLU($size)"},
    {2, 1, "nn.Dropout(0.5)"},
    {2, 1, "nn.GRUCell($size, $size)", "($x, $y)"},
    {3, 2, "nn.MultiheadAttention($size, 1, batch_first=True)",
     "($x, $y, $y`;, need_weights=False`)[0]"},
});

bool WriteLayer(Builder& b) {
  const Layer& layer = kLayers.at(b.rng().Below(kLayers.size()));
  const auto fits = [&](const Variable& each) {
    const Shape& shape = each.type.shape;
    return each.type.IsTensor() && each.type.dtype == Dtype::kFloat32 &&
           std::ssize(shape) == layer.rank && shape[layer.features] > 0;
  };
  std::optional<Id> input = b.Find(fits);
  if (!input) input = NewTensor(b, Type::Tensor(Dtype::kFloat32, DrawShape(b, layer.rank)));
  Snippet s(b);
  const Type type = b[*input].type;
  s.With("x", *input).With("size", std::to_string(type.shape[layer.features]));
  s.Declare("layer", b.rng().Percent(70) ? Home::kAttribute : Home::kGlobal,
            Code(layer.made) + "`;;.eval()`$DEVICE");
  s.Offer("rebound_attribute", "$layer.train(not $layer.training)");
  return s.Write("@h = $layer" + Code(layer.call));
}

const Registration kLayerConstruct({.weight = 12, .statement = WriteLayer});

}  // namespace
}  // namespace branchsmith::generators
