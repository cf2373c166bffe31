#include "generators/build/dense.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace branchsmith::generators {
namespace {

using enum Dtype;

constexpr int kMostElements = 5000;

// Vectors have 4 to 64 lanes, and a reduction of up to 8 elements is unrolled.
constexpr auto kAroundVectors =
    std::to_array({7,  8,  9,  16, 17, 17, 18, 19, 19, 21, 23, 31,  32, 33,
                   33, 35, 35, 37, 41, 47, 64, 65, 67, 69, 75, 129, 131});
constexpr auto kAroundBlocks =
    std::to_array({7, 9, 31, 32, 33, 63, 65, 127, 128, 129, 255, 257, 513, 1023, 1025});
// Long sums are split into chunks, and shared among threads.
constexpr auto kLong = std::to_array({1025, 4096, 4099, 4103, 4131, 8209, 16411, 33001, 65569});

}  // namespace

void DrawDensePalette(Builder& b, bool needs_gradients) {
  Rng& rng = b.rng();
  Palette& palette = b.palette();
  static const std::vector<std::vector<Dtype>> mixes = {
      {kFloat32},
      {kFloat32},
      {kFloat32},
      {kFloat32},
      {kFloat32},
      {kFloat64},
      {kBfloat16},
      {kFloat16},
      {kBfloat16, kFloat32},
      {kFloat16, kFloat32, kFloat64},
      {kFloat32, kInt64, kBool},
      {kFloat32, kInt32, kUint8},
      {kBfloat16, kInt8, kBool},
      {kInt64},
      {kInt32, kInt64},
      {kUint8, kInt8},
      {kInt16, kInt8, kInt32},
      {kBool, kUint8, kInt32, kInt64},
      {kBool, kUint8, kInt8, kInt16, kInt32, kInt64, kBfloat16, kFloat16, kFloat32, kFloat64}};
  std::vector<Dtype> dtypes = rng.Pick(mixes);
  if (needs_gradients && !std::ranges::all_of(dtypes, IsFloating)) dtypes = {kFloat32};
  std::erase_if(dtypes, [&](Dtype dtype) { return !b.policy().support.Allows(dtype); });
  if (!dtypes.empty()) palette.dtypes = dtypes;
  palette.new_input_percent = 7;
  palette.homes = {Home::kArgument};
  palette.ranks = {1, 2, 2, 2, 2, 3, 3, 3, 4, 4, 5};
  palette.sizes.clear();
  for (int left = 2; left > 0; --left)
    palette.sizes.push_back(b.policy().has_blocks ? rng.Pick(kAroundBlocks)
                                                  : rng.Pick(kAroundVectors));
  // With one size, a tensor fits its own transpose.
  if (rng.Percent(35)) palette.sizes.pop_back();
  // Small products are turned into pointwise code, and small reductions are unrolled.
  if (rng.Percent(10)) palette.sizes = {rng.Within({2, 8}), rng.Within({2, 16})};
  if (rng.Percent(7)) {
    palette.sizes = {rng.Pick(kLong)};
    b.Favour({"reduction"});
  }
  palette.odd_layout_percent = rng.Pick(std::array{0, 25, 60});
  const bool has_floats = IsFloating(std::ranges::max(palette.dtypes));
  b.program().has_backward =
      has_floats && !b.policy().Excludes("backward") && (needs_gradients || rng.Percent(72));
  if (b.program().has_backward) b.program().settings.emplace("backward");
}

Shape DrawDenseShape(Builder& b, int rank) {
  Rng& rng = b.rng();
  Shape shape(rank);
  for (int& size : shape) size = rng.Pick(std::array{1, 2, 2, 2, 3, 3, 3, 4, 5, 6});
  if (rank == 0) return shape;
  if (rng.Percent(88)) shape.back() = rng.Pick(b.palette().sizes);
  if (int& other = shape[rng.Below(rank)]; rng.Percent(65)) other = rng.Pick(b.palette().sizes);
  const int most = std::max(kMostElements, 2 * std::ranges::max(shape));
  for (std::size_t dim = 0; dim < shape.size() && ElementsOf(shape) > most; ++dim) {
    if (shape[dim] <= 6) shape[dim] = std::min(shape[dim], 2 - static_cast<int>(dim % 2));
  }
  for (std::size_t dim = 0; dim < shape.size() && ElementsOf(shape) > most; ++dim)
    shape[dim] = std::min(shape[dim], 2);
  return shape;
}

Code DataWithLayout(Rng& rng, const Shape& shape) {
  const int rank = static_cast<int>(shape.size());
  if (rank == 0) return "$DATA";
  const std::size_t dim = rng.Below(rank);
  std::vector<Code> ways = {"$DATA.repeat_interleave(2, -1)[..., ::2]",
                            fmt::format("torch.cat([$DATA, $DATA], {0}).chunk(2, {0})[-1]", dim),
                            fmt::format("$DATA.narrow({}, 0, 1).expand_as($DATA)", dim)};
  if (rank > 1) ways.insert(ways.end(), 4, "$DATA.mT.contiguous().mT");
  if (rank > 2)
    ways.insert(
        ways.end(), 2,
        fmt::format("$DATA.movedim({0}, -1).contiguous().movedim(-1, {0})", dim % (rank - 1)));
  if (rank == 4 || rank == 5) {
    ways.insert(ways.end(), 6,
                fmt::format("$DATA.contiguous(memory_format=torch.channels_last{})",
                            rank == 5 ? "_3d" : ""));
  }
  return rng.Pick(ways);
}

bool SetOption(Builder& b, std::string_view package, std::string_view name, const Code& value) {
  const std::string option = fmt::format("{}.{}", package, name);
  // Each of them may allow the option, or with a minus in front forbid it again.
  bool is_allowed = false;
  for (const std::string& start : b.policy().options) {
    if (option.starts_with(start.substr(start.starts_with('-') ? 1 : 0)))
      is_allowed = !start.starts_with('-');
  }
  if (!is_allowed || b.policy().Excludes("compiler_options")) return false;
  b.program().compiler_options[option] = value;
  return true;
}

void AddDenseCalls(Builder& b) {
  std::vector<Call>& calls = b.program().calls;
  for (auto kind = static_cast<int>(Inputs::kOrdinary); kind <= static_cast<int>(Inputs::kSpecial);
       ++kind) {
    // Folding weights changes the order of operations, which decides between NaN and infinity.
    if (IsNonFinite(static_cast<Inputs>(kind)) &&
        b.program().compiler_options.contains("_inductor.freezing"))
      break;
    calls.push_back({.construct = calls.empty() ? "" : "new_inputs",
                     .values = static_cast<std::uint32_t>(b.rng().Within({1, 9999})),
                     .rows = calls.empty() ? 0 : -1,
                     .inputs = static_cast<Inputs>(kind)});
  }
}

}  // namespace branchsmith::generators
