#include "generators/build/graph_snippet.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "generators/build/values.h"
#include "generators/strings.h"

namespace branchsmith::generators {
namespace {

std::vector<int> Shuffled(Rng& rng, std::size_t count) {
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t i = count; i > 1; --i) std::swap(order[i - 1], order[rng.Below(i)]);
  return order;
}

Id PickOperand(Builder& b, const Wanted& wanted) {
  const std::optional<Id> found = b.Find([&](const Variable& each) {
    const auto rank = std::ssize(each.type.shape);
    return each.type.IsTensor() && rank >= wanted.rank.low && rank <= wanted.rank.high &&
           each.flavour < Flavour::kPositive &&
           std::ranges::all_of(
               each.type.shape, [](int size) { return size > 0; }) &&
           (!wanted.is_floating || IsFloating(each.type.dtype)) &&
           !(wanted.is_writable && Has(each.initial, "requires_grad"));
  });
  if (found && !b.rng().Percent(b.palette().new_input_percent)) return *found;
  Dtype dtype = b.rng().Pick(b.palette().dtypes);
  if (wanted.is_floating && !IsFloating(dtype)) dtype = std::ranges::max(b.palette().dtypes);
  // A program of integers stays one.
  if (wanted.is_floating && !IsFloating(dtype)) b.Reject();
  const int rank = std::clamp(b.rng().Pick(b.palette().ranks), wanted.rank.low, wanted.rank.high);
  const Id made = *NewTensor(b, Type::Tensor(dtype, DrawShape(b, rank)), {}, Home::kArgument);
  if (wanted.is_writable)
    b[made].initial.erase(
        std::min(b[made].initial.size(), b[made].initial.find(".requires_grad_")));
  return made;
}

}  // namespace

GraphSnippet::GraphSnippet(Builder& b, const Wanted& wanted) : b_(b), locals_(b) {
  Take(PickOperand(b, wanted));
}

void GraphSnippet::Take(Id tensor) {
  x_ = tensor;
  type_ = b_[x_].type;
  if (!type_.shape.empty()) {
    dim_ = static_cast<int>(b_.rng().Percent(35) ? type_.shape.size() - 1
                                                 : b_.rng().Below(type_.shape.size()));
    size_ = type_.shape[dim_];
  }
  picked_ = b_.rng().Percent(50) ? size_ : b_.rng().Within({1, std::min(size_, 40)});
  bindings_["x"] = Read(x_);
}

GraphSnippet& GraphSnippet::With(const std::string& name, Code code) {
  bindings_[name] = std::move(code);
  return *this;
}

GraphSnippet& GraphSnippet::WithInput(const std::string& name, const Shape& shape,
                                      Flavour flavour) {
  const Id made = *NewTensor(b_, Type::Tensor(type_.dtype, shape), flavour);
  if (flavour == Flavour::kRanged) b_[made].range = {type_.dtype == Dtype::kUint8 ? 0 : -16, 16};
  return With(name, Read(made));
}

GraphSnippet& GraphSnippet::WithIndices(const std::string& name, const Shape& shape,
                                        Interval range) {
  const Id made =
      *NewTensor(b_, Type::Tensor(Dtype::kInt64, shape), Flavour::kIndex, Home::kArgument);
  b_[made].range = range;
  return With(name, Read(made));
}

Code GraphSnippet::Spell(int dim) {
  return std::to_string(b_.rng().Percent(40) ? dim - std::ssize(type_.shape) : dim);
}

Code GraphSnippet::Broadcasting(std::optional<Dtype> dtype) {
  const std::optional<Id> found = b_.Find([&](const Variable& each) {
    const std::optional<Shape> both = Broadcast(type_.shape, each.type.shape);
    return each.type.IsTensor() && &each != &b_[x_] &&
           each.type.dtype == dtype.value_or(each.type.dtype) && both &&
           ElementsOf(*both) <= 8 * std::max(ElementsOf(type_.shape), 64);
  });
  if (found && b_.rng().Percent(65)) return Read(*found);
  Shape shape = type_.shape;
  if (!shape.empty() && b_.rng().Percent(25)) shape[b_.rng().Below(shape.size())] = 1;
  if (b_.rng().Percent(20))
    shape.erase(shape.begin(),
                shape.begin() + b_.rng().Within({0, static_cast<int>(shape.size())}));
  return Read(
      *NewTensor(b_, Type::Tensor(dtype ? *dtype : b_.rng().Pick(b_.palette().dtypes), shape)));
}

Code GraphSnippet::Number() {
  if (type_.dtype == Dtype::kBool && b_.rng().Percent(70))
    return Choose(b_.rng(), "`True;False;1`");
  if (b_.rng().Percent(IsFloating(type_.dtype) ? 55 : 8))
    return Choose(b_.rng(), "`0.5;1.5;-0.25;-3.0;2.0;0.1;1.0;0.0;-0.5;1e-3;2.5`");
  return Choose(b_.rng(), "`0;1;1;2;2;3;3;4;5;7;8;100;-1;-1;-2;-3;-7`");
}

Code GraphSnippet::OtherShape() {
  Shape shape = type_.shape;
  if (shape.size() < 2) return b_.rng().Percent(50) ? "1, -1" : "-1, 1";
  const std::size_t at = b_.rng().Below(shape.size() - 1);
  if (b_.rng().Percent(50)) {
    std::swap(shape[at], shape[at + 1]);
  } else {
    shape[at + 1] *= shape[at];
    shape.erase(shape.begin() + static_cast<std::ptrdiff_t>(at));
  }
  return fmt::format("{}", fmt::join(shape, ", "));
}

std::optional<Code> GraphSnippet::DrawTensor(std::string_view name) {
  Shape picked = type_.shape;
  if (!picked.empty()) picked[dim_] = picked_;
  const std::string key(name);
  if (name == "y" || name == "z") return Read(b_.rng().Percent(8) ? x_ : PickTensorLike(b_, x_));
  if (name == "like") return Broadcasting(type_.dtype);
  if (name == "other") return Broadcasting({});
  if (name == "mask") return Broadcasting(Dtype::kBool);
  if (name == "row") return WithInput(key, {size_}).bindings_[key];
  if (name == "source") return WithInput(key, picked).bindings_[key];
  if (name == "gather") return WithIndices(key, picked, {0, size_ - 1}).bindings_[key];
  if (name == "signed") return WithIndices(key, {picked_}, {-size_, size_ - 1}).bindings_[key];
  if (name != "index" && name != "distinct") return std::nullopt;
  Code indices = WithIndices(key, {picked_}, {0, size_ - 1}).bindings_[key];
  if (name == "distinct") {
    Variable& made = b_[Mentions(indices).front().variable];
    made.flavour = Flavour::kDistinct;
    made.initial = "$DATA";
  }
  return indices;
}

std::optional<Code> GraphSnippet::Draw(std::string_view name) {
  Rng& rng = b_.rng();
  const int rank = static_cast<int>(type_.shape.size());
  if (name == "d") return Spell(dim_);
  if (name == "e") return Spell(rank < 2 ? 0 : (dim_ + rng.Within({1, rank - 1})) % rank);
  if (name == "order") return fmt::format("{}", fmt::join(Shuffled(rng, rank), ", "));
  if (name == "dims") {
    std::vector<Code> dims;
    for (const int dim : Shuffled(rng, rank)) {
      if (dims.size() < 2 || rng.Percent(30)) dims.push_back(Spell(dim));
    }
    return fmt::format("[{}]", fmt::join(dims, ", "));
  }
  if (name == "at") return fmt::format("{}", fmt::join(std::vector<Code>(dim_, ":, "), ""));
  if (name == "n") return std::to_string(size_);
  if (name == "k")
    return std::to_string(rng.Within({1, rng.Percent(50) ? std::min(size_, 4) : size_}));
  if (name == "j") return std::to_string(rng.Within({-size_, size_ - 1}));
  if (name == "keep") return rng.Percent(50) ? ", keepdim=True" : "";
  if (name == "shape") return OtherShape();
  if (name == "own") return Spelled(type_.dtype);
  if (name == "dtype") return Spelled(static_cast<Dtype>(rng.Below(kDtypeNames.size())));
  if (name == "ftype") return Choose(rng, "torch.`float32;float32;float64;bfloat16;float16`");
  return DrawTensor(name);
}

Code GraphSnippet::Fill(const Hole& hole) {
  if (hole.name == "at0" || hole.name == "at1") return Fill({.name = "at"}) + hole.name.back();
  if (hole.name == "number") return Number();
  if (hole.name == "bound") {
    const int reach = b_.rng().Percent(60) ? 3 : size_ + 2;
    return std::to_string(b_.rng().Within({-reach, reach}));
  }
  auto bound = bindings_.find(hole.name);
  if (bound == bindings_.end()) {
    const std::optional<Code> drawn = hole.Variable() ? std::nullopt : Draw(hole.name);
    if (!drawn) return hole.Text();
    bound = bindings_.insert_or_assign(std::string(hole.name), *drawn).first;
  }
  return hole.binds ? "@" + bound->second.substr(1) : bound->second;
}

Code GraphSnippet::Expand(std::string_view text) {
  return Substitute(Choose(b_.rng(), text), [&](const Hole& hole) { return Fill(hole); });
}

bool GraphSnippet::Write(std::string_view text) {
  const Code code = Expand(text);
  for (const std::string_view line : Split(code, '\n')) {
    if (!line.empty()) locals_.Write(line);
  }
  return true;
}

}  // namespace branchsmith::generators
