#include "generators/build/values.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "generators/build/dense.h"

namespace branchsmith::generators {
namespace {

Id NewScalar(Builder& b, const std::string& kind) {
  static const std::map<std::string, std::string> names = {
      {"int", "count"}, {"float", "scale"}, {"bool", "flag"}, {"str", "label"}};
  const Code initial = Literal(b.rng(), kind);
  return b.Declare({names.at(kind), {kind}, *DrawHome(b, {kind}), initial});
}

}  // namespace

Shape DrawShape(Builder& b, int rank) {
  if (b.is_dense()) return DrawDenseShape(b, rank);
  Shape shape(rank);
  for (int& size : shape) size = b.rng().Pick(b.palette().sizes);
  if (rank > 0 && b.rng().Percent(70)) shape[0] = kRows;
  return shape;
}

std::optional<Home> DrawHome(Builder& b, const Type& type) {
  const int least = type.shape.empty() ? 0 : std::ranges::min(type.shape);
  if (least < kRows) return std::nullopt;
  return least == kRows ? Home::kArgument : b.rng().Pick(b.palette().homes);
}

std::optional<Id> NewTensor(Builder& b, const Type& type, std::optional<Flavour> flavour,
                            std::optional<Home> home) {
  if (!home) home = DrawHome(b, type);
  if (!home) return std::nullopt;
  Variable tensor{.type = type, .home = *home, .initial = "$DATA"};
  tensor.flavour = flavour ? *flavour : b.rng().Pick(b.palette().flavours);
  tensor.salt = b.rng().Within({1, 9999});
  tensor.is_renewed = home == Home::kArgument;
  tensor.name = flavour == Flavour::kIndex   ? "index"
                : type.dtype == Dtype::kBool ? "mask"
                : tensor.is_renewed          ? "x"
                                             : "w";
  if (b.rng().Percent(b.palette().odd_layout_percent)) {
    tensor.initial =
        b.is_dense()
            ? DataWithLayout(b.rng(), type.shape)
            : WithOtherStrides(b.rng(), tensor.initial, type.shape).value_or(tensor.initial);
  }
  if (b.is_dense()) {
    if (ElementsOf(type.shape) > kMostInputElements) b.Reject();
    if (home == Home::kAttribute)
      tensor.initial = fmt::format("nn.Parameter({}, False)", tensor.initial);
    if (b.program().has_backward && type.IsFloatTensor() && b.rng().Percent(80))
      tensor.initial += ".requires_grad_()";
  } else if (home == Home::kAttribute && b.rng().Percent(70)) {
    const bool is_parameter = type.IsFloatTensor() && b.rng().Percent(60);
    tensor.initial =
        fmt::format("nn.{}({})", is_parameter ? "Parameter" : "Buffer", tensor.initial);
  }
  return b.Declare(tensor);
}

Id PickTensor(Builder& b) {
  if (const auto found = b.FindRebindable([](auto& v) { return v.type.IsFloatTensor(); }))
    return *found;
  const Dtype dtype = std::ranges::max(b.palette().dtypes);
  if (b.InPure() || !IsFloating(dtype)) {
    if (const auto found = b.FindRebindable([](auto& v) { return v.type.IsTensor(); }))
      return *found;
  }
  const Shape shape = DrawShape(b, b.rng().Pick(b.palette().ranks));
  const Dtype drawn = b.rng().Pick(b.palette().dtypes);
  return *NewTensor(b, Type::Tensor(IsFloating(drawn) ? drawn : dtype, shape), {}, Home::kArgument);
}

Id PickTensorLike(Builder& b, Id tensor) {
  const Type type = b[tensor].type;
  const std::optional<Id> found =
      b.Find([&](const Variable& each) { return each.type == type && &each != &b[tensor]; });
  return found ? *found : NewTensor(b, type).value_or(tensor);
}

bool IsChangeable(const Variable& variable) {
  return variable.home != Home::kLocal && variable.home != Home::kPrologue &&
         variable.home != Home::kCell;
}

std::optional<Id> TensorArgument(Builder& b) {
  return b.Find([](const Variable& each) {
    return each.type.IsTensor() && each.is_renewed && each.flavour != Flavour::kIndex;
  });
}

Code Literal(Rng& rng, const std::string& kind) {
  if (kind == "int")
    return rng.Pick(std::array{"1", "2", "2", "3", "3", "4", "5", "0", "-1", "-2"});
  if (kind == "float") return rng.Pick(std::array{"0.5", "1.5", "2.0", "-0.25", "-3.0", "0.0"});
  if (kind == "bool") return rng.Pick(std::array{"True", "False"});
  return rng.Pick(std::array{R"("a")", R"("b")", R"("c")", R"("Ab c")"});
}

Code Scalar(Builder& b, const std::string& kind) {
  if (b.is_dense()) return Literal(b.rng(), kind);
  const std::optional<Id> found = b.Find([&](const Variable& v) { return v.type.kind == kind; });
  if (found && b.rng().Percent(60)) return Read(*found);
  if (!found && b.rng().Percent(35)) return Read(NewScalar(b, kind));
  return Literal(b.rng(), kind);
}

std::optional<Code> WithOtherStrides(Rng& rng, const Code& tensor, const Shape& shape) {
  if (shape.empty()) return std::nullopt;
  std::vector<Code> ways = {tensor + ".repeat_interleave(2, -1)[..., ::2]",
                            fmt::format("torch.stack([{0}, {0}])[1]", tensor)};
  if (shape.size() > 1) ways.insert(ways.end(), 3, tensor + ".mT.contiguous().mT");
  if (shape.size() > 2) ways.push_back(tensor + ".movedim(0, -1).contiguous().movedim(-1, 0)");
  if (shape.size() == 4) {
    ways.insert(ways.end(), 4, tensor + ".contiguous(memory_format=torch.channels_last)");
  }
  return rng.Pick(ways);
}

}  // namespace branchsmith::generators
