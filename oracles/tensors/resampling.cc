#include "oracles/tensors/resampling.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/where.h>

#include <algorithm>
#include <cmath>

#include "oracles/tensors/doubles.h"
#include "oracles/tensors/rounding.h"

namespace branchsmith::oracles {
namespace {

// A grid sampler's modes of interpolation and of padding.
constexpr double kBicubic = 2;
constexpr double kBorder = 1;
constexpr double kReflection = 2;

bool SamplesGrid(const Operation& call) {
  return call.IsOneOf({"grid_sampler_2d", "grid_sampler_3d"});
}

double EpsilonOfWeights(const Operation& call) {
  return WorkingEpsilon(call.DtypeOf(call.results.front()));
}

// Of each element and those beside it, in all but the dimensions of the batch and the channels.
at::Tensor LargestNeighbours(at::Tensor sizes) {
  for (std::int64_t dim = 2; dim < sizes.dim(); ++dim) {
    const at::Tensor padded =
        at::cat({sizes.narrow(dim, 0, 1), sizes, sizes.narrow(dim, sizes.size(dim) - 1, 1)}, dim);
    sizes = padded.unfold(dim, 3, 1).amax(-1);
  }
  return sizes;
}

double LongestSide(const at::Tensor& image) {
  return static_cast<double>(std::ranges::max(image.sizes().slice(2)));
}

at::Tensor LeakFromNeighbours(const Operation& call, const at::Tensor& sizes) {
  const double longest =
      std::max(LongestSide(call.operands.front().real), LongestSide(call.results.front()));
  return LargestNeighbours(sizes).mul(4 * longest * EpsilonOfWeights(call));
}

// The leak takes a gradient to elements whose exact weight is zero.
void CoverLeakOfGradient(const Operation& call, const Bound& gradient, Bound& result) {
  const at::Tensor sizes = Sizes(call.Evaluate({Sizes(gradient.center)}).front());
  result.radius = Larger(result.radius, LeakFromNeighbours(call, sizes));
}

// Eager multiplies a neighbour whose weight is zero, which makes NaN of one that is not finite.
// Another kernel may pass over it.
void ListResultsWithoutIdleNeighbours(const Operation& call, const Bound& image, Bound& result) {
  const at::Tensor is_nan = result.center.isnan();
  if (!is_nan.any().item<bool>()) return;
  const auto mixed = [&](const at::Tensor& values) {
    return call.Evaluate({values.to(at::kDouble)}).front();
  };
  at::Tensor other = mixed(image.center.nan_to_num(0, 0, 0));
  for (const double special : {kInfinity, -kInfinity, std::nan("")}) {
    const at::Tensor weight =
        mixed(std::isnan(special) ? image.center.isnan() : image.center.eq(special));
    other = at::where(weight.eq(0), other, other + weight.mul(special));
  }
  const at::Tensor reach = Added(image.radius, LeakFromNeighbours(call, Sizes(image.center)));
  const double last_rounding = RoundingRadius(call.DtypeOf(call.results.front()));
  const at::Tensor radius = Sizes(mixed(Sizes(reach))).add(Sizes(other), last_rounding);
  result.radius = Larger(result.radius, radius.mul(is_nan));
  result.choices = {result.center, at::where(is_nan, other, result.center)};
}

// A bicubic weight near zero is a difference of terms of up to six, and has their rounding. Each
// of the two dimensions has two outer weights.
void CoverCubicWeights(const Operation& call, const Bounds& inputs, Bound& result) {
  const at::Tensor sizes = LargestNeighbours(LargestNeighbours(Sizes(inputs.front().center)));
  const at::Tensor reached = Sizes(call.Evaluate({sizes, inputs.back().center}).front());
  result.radius = Added(result.radius, reached.mul(4 * 6 * EpsilonOfWeights(call)));
}

// An infinite coordinate has no weights, unless it is clamped to the border. Neither has one that
// is reflected so often that its rounding is worth a pixel.
void OpenLostCoordinates(const Operation& call, const Bounds& inputs, Bound& result) {
  const double padding = call.Number("padding_mode", 0);
  if (padding == kBorder) return;
  const at::Tensor& grid = inputs.back().center;
  const double rounding_in_pixels = LongestSide(inputs.front().center) * EpsilonOfWeights(call);
  const at::Tensor is_lost =
      padding == kReflection ? grid.abs().gt(std::max(1 / rounding_in_pixels, 1.0)) : grid.isinf();
  result.radius = at::where(is_lost.any(-1).unsqueeze(1), kInfinity, result.radius);
}

}  // namespace

bool Interpolates(const Operation& call) {
  return call.name.find("upsample") != std::string::npos &&
         call.name.find("nearest") == std::string::npos;
}

Bounds WithRoundedCoordinates(const Operation& call, Bounds inputs) {
  if (SamplesGrid(call)) {
    Bound& grid = inputs.back();
    grid.radius =
        InQuadrature(grid.radius, Sizes(grid.center).add_(1).mul_(2 * EpsilonOfWeights(call)));
  }
  if (Interpolates(call)) {
    Bound& image = inputs.front();
    image.radius = InQuadrature(image.radius, LeakFromNeighbours(call, Sizes(image.center)));
  }
  return inputs;
}

void CoverResampling(const Operation& call, const Bounds& inputs, Bound& result) {
  if (Interpolates(call) && call.name.ends_with("_backward")) {
    CoverLeakOfGradient(call, inputs.front(), result);
  } else if (Interpolates(call)) {
    ListResultsWithoutIdleNeighbours(call, inputs.front(), result);
  } else if (SamplesGrid(call)) {
    if (call.Number("interpolation_mode", 0) == kBicubic) CoverCubicWeights(call, inputs, result);
    OpenLostCoordinates(call, inputs, result);
  }
}

}  // namespace branchsmith::oracles
