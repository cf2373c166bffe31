// Pooling, convolution and resampling in one to three dimensions, with all arguments drawn
// together.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

// One number for all spatial dimensions, or one for each.
Code PerDimension(Rng& rng, int count, const std::vector<int>& values) {
  if (rng.Percent(50)) return std::to_string(rng.Pick(values));
  std::vector<int> each(count);
  for (int& value : each) value = rng.Pick(values);
  return fmt::format("[{}]", fmt::join(each, ", "));
}

bool WriteWindow(Builder& b) {
  Rng& rng = b.rng();
  const int spatial = rng.Pick(std::array{1, 1, 1, 2, 2, 2, 2, 3});
  const int kind = rng.Within({0, 9});
  GraphSnippet s(b, {.rank = {spatial + 2, spatial + 2}, .is_floating = kind > 2});
  Shape shape = s.type().shape;
  if (*std::min_element(shape.begin() + 2, shape.end()) < 3) {
    for (int dim = 2; dim < std::ssize(shape); ++dim)
      shape[dim] = std::clamp(shape[dim], rng.Within({4, 7}), 37);
    shape[0] = std::min(shape[0], 2);
    s.WithInput("x", shape);
  }
  s.With("rank", std::to_string(spatial) + "d");
  // A window of up to 25 cells is unrolled, and its kernel takes as long to build as several
  // programs.
  static const std::vector<std::vector<int>> small = {{2, 3, 3, 4, 5}, {1, 2, 2, 3}, {1, 1, 2}};
  static const std::vector<std::vector<int>> large = {{6, 7}, {3, 3, 6, 6}, {3}};
  s.With("kernel", PerDimension(rng, spatial, (rng.Percent(80) ? small : large).at(spatial - 1)));
  s.With("stride", PerDimension(rng, spatial, {1, 2, 2, 3}));
  s.With("padding", PerDimension(rng, spatial, {0, 0, 1, 1, 2}));
  s.With("dilation", PerDimension(rng, spatial, {1, 1, 2}));
  s.With("size", PerDimension(rng, spatial, {1, 2, 3, 4, 5, 7, 11}));
  if (kind <= 1) {
    return s.WriteOneOf({
        "@r = F.max_pool$rank($x, $kernel, $stride, $padding, $dilation, `True;False`)",
        "@r, @r2 = F.max_pool$rank($x, $kernel, $stride, $padding, $dilation, `True;False`, True)",
    });
  }
  if (kind <= 4) {
    return s.Write(
        "@r = F.avg_pool$rank($x, $kernel, $stride, $padding, `True;False`, `True;False``;;, 3`)");
  }
  if (kind == 5) return s.Write("@r = F.adaptive_`avg;avg;max`_pool$rank($x, $size)");
  if (kind <= 7) {
    s.With("linear", std::array{"linear", "bilinear", "trilinear"}.at(spatial - 1));
    return s.Write(
        R"py(@r = F.interpolate($x, `$size;$size;scale_factor=2;scale_factor=1.5;scale_factor=0.7`, `mode="nearest";
            mode="nearest-exact";mode="$linear";mode="$linear", align_corners=True;mode="bicubic";mode="area"`))py");
  }
  const int groups = rng.Percent(25) ? shape[1] : 1;
  const int channels = groups * rng.Within({1, 3});
  const bool is_transposed = rng.Percent(25);
  Shape weight =
      is_transposed ? Shape{shape[1], channels / groups} : Shape{channels, shape[1] / groups};
  for (int dim = 0; dim < spatial; ++dim) weight.push_back(rng.Within({1, 3}));
  // Whether padding times NaN is computed is up to the kernel.
  s.WithInput("weight", weight, Flavour::kRanged)
      .WithInput("bias", {channels})
      .With("groups", groups);
  return s.Write(
      is_transposed
          ? "@r = F.conv_transpose$rank($x, $weight, `$bias;None`, $stride, $padding, `0;0;1`, "
            "$groups, $dilation)"
          : "@r = F.conv$rank($x, $weight, `$bias;None`, $stride, $padding, $dilation, $groups)");
}

const Registration kWindowConstruct({.weight = 24, .traits = kIsPure, .statement = WriteWindow});

}  // namespace
}  // namespace branchsmith::generators
