// An operator from torch's own OpInfo database, with the arguments of one of its samples.
#include <ranges>

#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

class SampleUse {
 public:
  SampleUse(Builder& b, const CatalogueEntry& entry, const Sample& sample)
      : b_(b), entry_(entry), sample_(sample), first_(sample.operands.front().type) {}

  // On a value of the graph, so that it is fused with its neighbours.
  bool OnValue() {
    const auto rank = static_cast<int>(first_.shape.size());
    const GraphSnippet picked(
        b_, {.rank = {std::max(rank, 1), b_.rng().Percent(50) ? std::max(rank, 1) : 5}});
    const Type& type = picked.type();
    if (std::ranges::count(entry_.dtypes, type.dtype) == 0) return false;
    return Write(type.dtype, picked.x(), [&](Shape shape) {
      if (shape == first_.shape) return type.shape;
      for (int& size : shape) {
        const auto at = std::ranges::find(std::views::reverse(first_.shape), size);
        if (at != first_.shape.rend() && size > 1)
          size = type.shape.rbegin()[at - first_.shape.rbegin()];
      }
      return shape;
    });
  }

  // On new inputs, in which one of the sample's sizes may become a large one.
  bool OnInputs(bool is_widened) {
    std::vector<Dtype> dtypes = b_.palette().dtypes;
    std::erase_if(dtypes, [&](Dtype each) { return std::ranges::count(entry_.dtypes, each) == 0; });
    const int widened = is_widened && !first_.shape.empty() ? first_.shape.back() : -1;
    const int size = std::min(b_.rng().Pick(b_.palette().sizes), 37);
    return Write(dtypes.empty() ? first_.dtype : b_.rng().Pick(dtypes), {}, [&](Shape shape) {
      if (widened > 1) std::ranges::replace(shape, widened, size);
      return shape;
    });
  }

 private:
  bool Write(Dtype dtype, std::optional<Id> first, const std::function<Shape(Shape)>& resize) {
    Snippet s(b_);
    for (std::size_t i = 0; i < sample_.operands.size(); ++i) {
      const SampleOperand& operand = sample_.operands[i];
      Type type = Type::Tensor(operand.type.dtype == first_.dtype ? dtype : operand.type.dtype,
                               resize(operand.type.shape));
      const bool is_fixed = !operand.literal.empty();
      if (is_fixed && (type.shape != operand.type.shape || (i == 0 && first))) return false;
      if (ElementsOf(type.shape) > kMostSampleElements) return false;
      s.With(fmt::format("a{}", i), i == 0 && first ? *first : Input(type, operand, i));
    }
    return s.Write(sample_.code) && b_.LearnTypes();
  }

  Id Input(const Type& type, const SampleOperand& operand, std::size_t position) {
    // A polynomial takes as many steps as its degree says.
    const bool is_degree = position == 1 && Has(entry_.name, "polynomial");
    const bool is_index = !IsFloating(operand.type.dtype) && operand.type.dtype != first_.dtype;
    // Kernels compute positions from these, and do not check them.
    const bool is_chance = position > 0 && operand.range.low >= 0 && operand.range.high <= 8;
    // Samples are drawn from -9 to 9 unless the operator has a narrower domain.
    const bool is_narrow = operand.range.low >= 0 || operand.range.high <= 8;
    const bool has_domain = is_degree || is_index || is_chance ||
                            (IsFloating(type.dtype) && is_narrow && b_.rng().Percent(70));
    const Id input = *NewTensor(
        b_, type, has_domain || !operand.literal.empty() ? Flavour::kRanged : Flavour::kPlain,
        Home::kArgument);
    b_[input].range = is_degree && !IsFloating(type.dtype) ? Interval{0, 9} : operand.range;
    if (!operand.literal.empty()) {
      const bool has_gradient = Has(b_[input].initial, "requires_grad");
      b_[input].initial = fmt::format("{}.to({})$DEVICE{}", operand.literal, Spelled(type.dtype),
                                      has_gradient ? ".requires_grad_()" : "");
    }
    return input;
  }

  static constexpr int kMostSampleElements = 20000;

  Builder& b_;
  const CatalogueEntry& entry_;
  const Sample& sample_;
  Type first_;
};

bool WriteOpinfo(Builder& b) {
  const Policy& policy = b.policy();
  // A list of supported operators has the names of our own table.
  if (!policy.catalogue || !policy.catalogue->HasOperators() || !policy.support.operators.empty())
    return false;
  const auto [entry, sample] = b.is_in_turn() ? policy.catalogue->OperatorInTurn(b.rng())
                                              : policy.catalogue->AnyOperator(b.rng());
  SampleUse use(b, entry, sample);
  return (b.rng().Percent(75) && b.Attempt([&] { return use.OnValue(); })) ||
         b.Attempt([&] { return use.OnInputs(/*is_widened=*/true); }) ||
         use.OnInputs(/*is_widened=*/false);
}

const Registration kOpinfoConstruct({.weight = 50,
                                     .traits = kIsPure | kProbes,
                                     .statement = WriteOpinfo});

}  // namespace
}  // namespace branchsmith::generators
