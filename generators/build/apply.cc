#include "generators/build/apply.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "generators/build/snippet.h"
#include "generators/build/values.h"
#include "generators/strings.h"

namespace branchsmith::generators {
namespace {

using enum ResultDtype;

constexpr std::size_t kHighestRank = 5;

// In a shape pattern, whether the letter stands for any number of dimensions.
bool IsEllipsis(char letter) { return letter == 'L' || letter == 'R'; }

class Application {
 public:
  Application(Builder& b, const Operator& op)
      : b_(b), op_(op), pattern_(op.shapes.empty() ? "L" : Split(op.shapes, '>')[0]) {}

  std::optional<Applied> Write(Form form) && {
    const bool changes_input = form == kInPlace || form == kStatement;
    if (!PickInput(changes_input)) return std::nullopt;
    const Code chosen = Choose(b_.rng(), op_.arguments);
    const Code arguments = Substitute(chosen, [&](const Hole& hole) { return Fill(hole); });
    const Type type = ResultType();
    if (!fits_ || type.shape.size() > kHighestRank) return std::nullopt;
    const Code call = CallText(form, arguments);
    Snippet snippet(b_, {{"x", Read(input_)}});
    if (changes_input) {
      if (type != b_[input_].type) return std::nullopt;
      snippet.Write(call);
      b_.Observe(input_);
      return Applied{input_, input_};
    }
    if (form == kOut) {
      std::optional<Id> out = b_.Find([&](const Variable& each) { return each.type == type; });
      // Only an elementwise operator may write to one of its operands.
      if (!out || !op_.shapes.empty() || b_.rng().Percent(40)) out = NewTensor(b_, type);
      if (!out) return std::nullopt;
      snippet.With("out", *out).Write(call.substr(0, call.size() - 1) + ", out=$out)");
      b_.Observe(*out);
      return Applied{input_, *out};
    }
    const bool rebinds = type == b_[input_].type && b_.IsRebindable(input_) && !op_.Has(kView) &&
                         !b_.is_dense() && b_.rng().Percent(50);
    const Id result = rebinds ? input_ : b_.Declare({"t", type});
    snippet.Write(Bind(result) + " = " + call);
    return Applied{input_, result};
  }

 private:
  [[nodiscard]] int LeastRank() const {
    return static_cast<int>(std::ssize(pattern_) - std::ranges::count_if(pattern_, IsEllipsis));
  }

  // Binds each letter of the input's pattern to sizes of `shape`. False if it does not fit.
  bool Match(const Shape& shape) {
    const int spare = static_cast<int>(std::ssize(shape) - LeastRank());
    if (spare < 0 || (spare > 0 && !pattern_.starts_with('L'))) return false;
    const int leading = pattern_.ends_with('R') ? b_.rng().Within({0, spare}) : spare;
    sizes_.clear();
    auto at = shape.begin();
    for (const char letter : pattern_) {
      if (letter == 'd') dim_ = static_cast<int>(at - shape.begin());
      const int count = letter == 'L' ? leading : letter == 'R' ? spare - leading : 1;
      const Shape own(at, at + count);
      if (sizes_.try_emplace(letter, own).first->second != own) return false;
      at += count;
    }
    return true;
  }

  bool PickInput(bool is_changed) {
    const auto find = [&](std::size_t least_rank) {
      return b_.Find([&](const Variable& each) {
        const bool must_keep_values = each.flavour >= Flavour::kPositive;
        return each.type.IsTensor() && op_.input.Contains(each.type.dtype) &&
               each.type.shape.size() >= least_rank && !(is_changed && must_keep_values) &&
               Match(each.type.shape);
      });
    };
    // Mostly skip 0-d tensors, or everything after a full reduction would work on scalars.
    std::optional<Id> found = find(b_.rng().Percent(85) ? 1 : 0);
    const bool converts = op_.result == kIntsToInt64 || op_.result == kIntsToFloat;
    if (converts && !is_changed && !b_.is_dense() &&
        b_.rng().Percent(b_.policy().integer_input_percent)) {
      using enum Dtype;
      found = NewInput({kBool, kUint8, kInt8, kInt32, kInt32, kInt64});
    } else if (!found || b_.rng().Percent(b_.palette().new_input_percent)) {
      found = NewInput(b_.palette().dtypes);
    }
    if (!found) return false;
    input_ = *found;
    promoted_ = b_[input_].type;
    return Match(promoted_.shape);
  }

  std::optional<Id> NewInput(std::vector<Dtype> dtypes) {
    const auto is_rejected = [&](Dtype dtype) { return !op_.input.Contains(dtype); };
    if (std::ranges::all_of(dtypes, is_rejected)) {
      dtypes = {Dtype::kFloat32, Dtype::kInt64, Dtype::kInt32, Dtype::kBool};
    }
    std::erase_if(dtypes, is_rejected);
    const int drawn = pattern_.starts_with('L') ? b_.rng().Pick(b_.palette().ranks) : 0;
    Shape shape = DrawShape(b_, std::max(LeastRank(), drawn));
    if (pattern_.ends_with("aa")) shape.back() = shape[shape.size() - 2];
    return NewTensor(b_, Type::Tensor(b_.rng().Pick(dtypes), shape), {}, Home::kArgument);
  }

  Shape ShapeOf(std::string_view letters) {
    Shape shape;
    for (const char letter : letters) {
      if (letter == '?') {
        shape.push_back(b_.NewSymbol());
      } else if (letter == 'k') {
        if (keepdim_) shape.push_back(1);
      } else if (letter >= '0' && letter <= '9') {
        shape.push_back(letter - '0');
      } else {
        if (!sizes_.contains(letter)) sizes_[letter] = {b_.rng().Within({2, 3})};
        shape.insert(shape.end(), sizes_[letter].begin(), sizes_[letter].end());
      }
    }
    return shape;
  }

  Code Tensor(const Type& type, std::optional<Flavour> flavour = {}) {
    std::optional<Id> found = b_.Find([&](const Variable& each) {
      return each.type == type && (flavour ? each.flavour == *flavour && each.home != Home::kLocal
                                           : &each != &b_[input_]);
    });
    if (!found) found = NewTensor(b_, type, flavour);
    if (!found && !flavour && type == b_[input_].type) found = input_;
    fits_ = fits_ && found.has_value();
    return Read(found.value_or(input_));
  }

  Code Indices(const Shape& shape) {
    const Shape& own = b_[input_].type.shape;
    const int limit = sizes_.contains('d') ? sizes_['d'].front()
                      : own.empty()        ? 2
                                           : std::ranges::min(own);
    const std::optional<Id> made =
        NewTensor(b_, Type::Tensor(Dtype::kInt64, shape), Flavour::kIndex);
    fits_ = fits_ && made && limit > 0;
    if (fits_) b_[*made].range = {0, limit - 1};
    return Read(made.value_or(input_));
  }

  // A tensor that broadcasts with the operands so far, and takes part in type promotion.
  Code Operand(std::optional<Dtype> dtype, std::optional<Flavour> flavour = {}) {
    const Type own = b_[input_].type;
    const bool mixes = b_.palette().dtypes.size() > 1 && op_.input.lowest < Dtype::kFloat32;
    const auto suits = [&](Dtype other) {
      return dtype ? other == *dtype : other == own.dtype || (mixes && op_.input.Contains(other));
    };
    std::optional<Id> found = b_.Find([&](const Variable& each) {
      return each.type.IsTensor() && !flavour && suits(each.type.dtype) && &each != &b_[input_] &&
             Broadcast(promoted_.shape, each.type.shape);
    });
    if (!found || b_.rng().Percent(15)) {
      Type type = Type::Tensor(dtype.value_or(own.dtype), own.shape);
      if (const Dtype other = b_.rng().Pick(b_.palette().dtypes); suits(other)) type.dtype = other;
      if (!type.shape.empty() && b_.rng().Percent(30)) {
        const std::size_t at = b_.rng().Below(type.shape.size());
        if (at == 0)
          type.shape.erase(type.shape.begin());
        else
          type.shape[at] = 1;
      }
      found = NewTensor(b_, type, flavour);
    }
    if (!found && (dtype || flavour)) fits_ = false;
    const Type type = b_[found.value_or(input_)].type;
    const Dtype promoted = dtype ? promoted_.dtype : Promote(promoted_, type);
    promoted_ =
        Type::Tensor(promoted, Broadcast(promoted_.shape, type.shape).value_or(promoted_.shape));
    return Read(found.value_or(input_));
  }

  Code Number() {
    if (promoted_.dtype == Dtype::kBool) return Scalar(b_, "bool");
    if (promoted_.dtype == Dtype::kUint8) return Choose(b_.rng(), "`1;2;3`");
    return Scalar(b_, IsFloating(promoted_.dtype) && b_.rng().Percent(50) ? "float" : "int");
  }

  Code Sizes(std::string_view letters) {
    const Shape& own = b_[input_].type.shape;
    std::vector<Code> sizes;
    for (const int size : ShapeOf(letters)) {
      const auto dim = std::ranges::find(own, size) - own.begin();
      sizes.push_back(size >= 0 ? std::to_string(size) : fmt::format("$x.shape[{}]", dim));
    }
    return fmt::format("{}", fmt::join(sizes, ", "));
  }

  Code NamedDtype(bool is_floating) {
    using enum Dtype;
    // A float out of an integer type's range has no defined value in it.
    std::vector<Dtype> dtypes = {kFloat64, kFloat64, kFloat32, kFloat16, kBfloat16};
    if (!is_floating) dtypes.insert(dtypes.end(), {kInt64, kInt64, kInt32});
    named_dtype_ = b_.rng().Pick(dtypes);
    return Spelled(*named_dtype_);
  }

  Code Fill(const Hole& hole) {
    const std::string_view name = hole.name;
    const Dtype dtype = b_[input_].type.dtype;
    if (name == "tensor") return Operand({});
    if (name == "mask") return Operand(Dtype::kBool);
    if (name == "other") return b_.rng().Percent(35) ? Number() : Operand({});
    if (name == "number") return Number();
    if (name == "divisor") {
      if (b_.rng().Percent(50)) return Operand({}, Flavour::kPositive);
      return Choose(b_.rng(), dtype == Dtype::kUint8 ? "`2;3`" : "`2;3;-2;4`");
    }
    if (name == "d" || name == "dim") {
      if (dim_text_.empty()) {
        const int rank = static_cast<int>(b_[input_].type.shape.size());
        dim_text_ = std::to_string(b_.rng().Percent(35) ? dim_ - rank : dim_);
      }
      return (name == "dim" && b_.rng().Percent(60) ? "dim=" : "") + dim_text_;
    }
    if (name == "keep") return (keepdim_ = b_.rng().Percent(50)) ? ", keepdim=True" : "";
    if (name == "dtype" || name == "ftype") return NamedDtype(name == "ftype");
    if (name.starts_with("size_")) return Sizes(name.substr(5));
    if (name.size() < 2 || name[1] != '_') return hole.Text();
    const Shape shape = ShapeOf(name.substr(2));
    if (name[0] == 'i' && b_.is_dense()) return Indices(shape);
    if (name[0] == 'i') return Tensor(Type::Tensor(Dtype::kInt64, shape), Flavour::kIndex);
    if (name[0] == 'p') return Tensor(Type::Tensor(dtype, shape), Flavour::kPositive);
    return Tensor(Type::Tensor(name[0] == 'm' ? Dtype::kBool : dtype, shape));
  }

  Type ResultType() {
    Type type = promoted_;
    if (!op_.shapes.empty()) type.shape = ShapeOf(Split(op_.shapes, '>')[1]);
    if (op_.result == kReturnsBool) type.dtype = Dtype::kBool;
    if (op_.result == kReturnsIndices) type.dtype = Dtype::kInt64;
    if (op_.result == kIntsToFloat && !IsFloating(type.dtype)) type.dtype = Dtype::kFloat32;
    if (op_.result == kIntsToInt64 && !IsFloating(type.dtype)) type.dtype = Dtype::kInt64;
    type.dtype = named_dtype_.value_or(type.dtype);
    return type;
  }

  Code CallText(Form form, const Code& arguments) {
    if (form == kStatement || op_.Has(kExpression)) return arguments;
    const std::vector<std::string_view> parts = Split(arguments, '#');
    const std::string_view suffix = parts.size() > 1 ? parts[1] : "";
    // Outside its domain the result is NaN, which would hide what comes after it.
    const bool moves = form != kInPlace && !op_.input.into_domain.empty() && b_.rng().Percent(85);
    const std::string_view input = moves ? op_.input.into_domain : "$x";
    if (form == kMethod || form == kInPlace) {
      return fmt::format("{}.{}{}({}){}", input, op_.name, form == kInPlace ? "_" : "", parts[0],
                         suffix);
    }
    return fmt::format("{}.{}({}{}{}){}", form == kNnFunction ? "F" : "torch", op_.name, input,
                       parts[0].empty() ? "" : ", ", parts[0], suffix);
  }

  Builder& b_;
  const Operator& op_;
  std::string_view pattern_;
  Id input_ = 0;
  Type promoted_;  // of the operands so far
  std::map<char, Shape> sizes_;
  int dim_ = 0;
  Code dim_text_;
  bool keepdim_ = false;
  std::optional<Dtype> named_dtype_;
  bool fits_ = true;
};

}  // namespace

std::optional<Applied> Apply(Builder& b, const Operator& op, Forms forms) {
  std::vector<Form> candidates;
  for (const Form form :
       {kFunction, kNnFunction, kMethod, kExpression, kInPlace, kStatement, kOut}) {
    if (op.Has(form) && (forms & form) != 0) candidates.push_back(form);
  }
  std::optional<Applied> applied;
  const bool fits = b.Attempt([&] {
    applied = Application(b, op).Write(b.rng().Pick(candidates));
    return applied.has_value();
  });
  return fits ? applied : std::nullopt;
}

std::optional<Applied> ApplyRandom(Builder& b, Forms forms, Forms tags) {
  constexpr int kTries = 4;
  std::vector<int> weights;
  for (const Operator& op : Operators()) {
    const bool is_wanted = (op.forms & forms) != 0 && (op.forms & tags) == tags &&
                           b.policy().support.Allows(op.ShortName());
    weights.push_back(is_wanted ? op.weight : 0);
  }
  for (int tries = 0; tries < kTries && std::ranges::max(weights) > 0; ++tries) {
    const Operator& op = Operators()[b.rng().Weighted(weights)];
    if (const std::optional<Applied> applied = Apply(b, op, forms)) return applied;
  }
  return std::nullopt;
}

}  // namespace branchsmith::generators
