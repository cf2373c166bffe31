#include "harness/sweep/programs.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "generators/build/calibrate.h"
#include "generators/build/dense.h"
#include "generators/build/printer.h"
#include "generators/strings.h"
#include "harness/strings.h"

namespace branchsmith::sweep {
namespace {

using generators::Code;
using generators::Dtype;
using generators::Has;
using generators::Id;
using generators::Inputs;
using generators::Program;
using generators::Type;
using generators::Variable;
using protocol::OperatorSample;

constexpr const char* kSampleConstruct = "sample";
constexpr std::size_t kSamplesTogether = 4;
constexpr std::size_t kMostUnpacked = 8;
constexpr int kMostWideElements = 6000;

std::set<std::string> ArgumentsOf(const OperatorSample& sample) {
  std::set<std::string> arguments;
  for (const std::string_view part : generators::Split(sample.call, ',')) {
    arguments.insert(Has(part, "=") ? std::string(part)
                                    : fmt::format("{}{}", arguments.size(), part));
  }
  return arguments;
}

std::set<std::string> RanksOf(const OperatorSample& sample) {
  std::set<std::string> ranks;
  for (const protocol::CatalogueOperand& operand : sample.operands)
    ranks.insert(fmt::format("operand {} of rank {}", ranks.size(), operand.shape.size()));
  return ranks;
}

// A scalar or an empty tensor shows little, and many backends take neither.
bool IsDegenerate(const OperatorSample& sample) {
  const auto is_empty = [](const auto& each) { return generators::ElementsOf(each.shape) == 0; };
  return std::ranges::any_of(sample.operands, is_empty) ||
         std::ranges::any_of(sample.results, is_empty) ||
         (!sample.operands.empty() && generators::ElementsOf(sample.operands.front().shape) == 1);
}

std::vector<OperatorSample> MostUnlikeFirst(std::vector<OperatorSample> left, std::size_t count) {
  std::vector<OperatorSample> chosen;
  std::set<std::string> seen;
  while (!left.empty() && chosen.size() < count) {
    const auto worth = [&](const OperatorSample& sample) {
      const auto fresh = [&](const std::set<std::string>& details) {
        return std::ranges::count_if(details, [&](auto& each) { return !seen.contains(each); });
      };
      const bool is_wanted = IsDegenerate(sample) == (chosen.size() >= kSamplesTogether + 2);
      const auto length = std::ssize(sample.call);
      // The first is the plainest, by which a backend shows whether it has the operator at all.
      if (chosen.empty()) return std::tuple(is_wanted, -length, length, length);
      return std::tuple(is_wanted, fresh(ArgumentsOf(sample)), fresh(RanksOf(sample)), length);
    };
    const auto best = std::ranges::max_element(left, {}, worth);
    seen.merge(ArgumentsOf(*best));
    seen.merge(RanksOf(*best));
    chosen.push_back(std::move(*best));
    left.erase(best);
  }
  return chosen;
}

// The generator has no complex dtypes, so such a tensor is drawn as two of its parts.
Variable InputOf(const std::string& dtype, const generators::Shape& shape, std::uint32_t salt) {
  static const std::map<std::string, Dtype> parts = {{"complex32", Dtype::kFloat16},
                                                     {"complex64", Dtype::kFloat32},
                                                     {"complex128", Dtype::kFloat64}};
  const bool is_complex = parts.contains(dtype);
  const Dtype drawn =
      is_complex ? parts.at(dtype) : generators::DtypeNamed(dtype).value_or(Dtype::kFloat32);
  return {.name = "x",
          .type = Type::Tensor(drawn, shape),
          .home = generators::Home::kArgument,
          .initial = is_complex ? "torch.complex($DATA, $DATA)" : "$DATA",
          .salt = salt,
          .is_renewed = true};
}

void AddDrawnCalls(Program& program, Inputs last) {
  for (auto kind = static_cast<int>(Inputs::kOrdinary); kind <= static_cast<int>(last); ++kind) {
    program.calls.push_back({.construct = program.calls.empty() ? "" : "new_inputs",
                             .values = static_cast<std::uint32_t>(kind),
                             .rows = program.calls.empty() ? 0 : -1,
                             .inputs = static_cast<Inputs>(kind)});
  }
}

Id AddLocal(Program& program) {
  program.variables.push_back({"t", {"any"}});
  return program.variables.size() - 1;
}

Id AddNeighbour(Program& program, const std::string& neighbour, Id value) {
  const Id result = AddLocal(program);
  program.statements.push_back({.is_pure = true,
                                .text = generators::Bind(result) + " = " +
                                        ReplaceAll(neighbour, "$x", generators::Read(value))});
  return result;
}

class SampleWriter {
 public:
  explicit SampleWriter(const Recipe& recipe)
      : recipe_(recipe),
        form_(recipe.turn.form),
        rng_(recipe.turn.number, static_cast<std::uint64_t>(form_)) {
    program_.subject = NameOf(recipe.listed);
    program_.has_backward = form_ == Form::kGradient;
  }

  void Add(const OperatorSample& sample) {
    const bool is_fixed = recipe_.listed.is_delicate || sample.is_random || form_ == Form::kError;
    const auto is_complex = [](const auto& each) { return each.dtype.starts_with("complex"); };
    const bool has_complex_result = std::ranges::any_of(sample.results, is_complex);
    if ((form_ == Form::kWide && (is_fixed || sample.operands.empty())) ||
        (form_ == Form::kInPlace && sample.in_place.empty()) ||
        (form_ == Form::kOut && (sample.results.empty() || sample.call.starts_with('$'))) ||
        (form_ == Form::kGradient && (has_complex_result || sample.operands.empty())))
      return;
    has_complex_ =
        has_complex_ || has_complex_result || std::ranges::any_of(sample.operands, is_complex);
    has_drawn_ = has_drawn_ || (!is_fixed && !sample.operands.empty());
    std::vector<Code> operands;
    operands.reserve(sample.operands.size());
    const int size = rng_.Pick(std::array{19, 35, 67});
    for (std::size_t i = 0; i < sample.operands.size(); ++i)
      operands.push_back(Declare(Operand(sample, i, is_fixed, size)));
    if (form_ == Form::kInPlace) operands.front() = Writable(operands.front());
    const Code call = generators::Substitute(
        form_ == Form::kInPlace ? sample.in_place : sample.call, [&](const generators::Hole& hole) {
          return operands.at(std::stoul(std::string(hole.name.substr(1))));
        });
    AddStatement(sample, form_ == Form::kOut ? WithOut(call, sample) : call);
  }

  Program Finish() && {
    if (form_ != Form::kWide)
      program_.calls = {{.values = 1, .rows = 0, .inputs = Inputs::kSample}};
    if (form_ == Form::kError) program_.calls.front().contexts = {"contextlib.suppress(Exception)"};
    // Nothing fixes what complex functions make of infinities, or of the sign of a zero on a cut.
    if (has_drawn_) AddDrawnCalls(program_, has_complex_ ? Inputs::kInexact : Inputs::kSpecial);
    return std::move(program_);
  }

 private:
  Code Declare(Variable variable) {
    program_.variables.push_back(std::move(variable));
    return generators::Read(program_.variables.size() - 1);
  }

  [[nodiscard]] Code Writable(const Code& input) const {
    return recipe_.writes_inputs ? input : input + ".clone()";
  }

  // Whether other values than those in the sample's range could be undefined or take for ever.
  [[nodiscard]] bool HasDomain(const OperatorSample& sample, std::size_t place) const {
    const protocol::CatalogueOperand& operand = sample.operands[place];
    if (place == 1 && Has(recipe_.listed.name, "polynomial")) return true;
    if (recipe_.listed.is_elementwise) return false;
    if (Has(operand.dtype, "float")) return operand.low >= 0 || operand.high <= 8;
    // Whether extreme integers overflow depends on the step at which they become floats.
    const bool gives_floats = !sample.results.empty() && Has(sample.results.front().dtype, "float");
    if (gives_floats || recipe_.listed.name.ends_with("space")) return true;
    return operand.dtype != recipe_.turn.dtype || (operand.dtype == "int64" && operand.low >= 0);
  }

  Variable Operand(const OperatorSample& sample, std::size_t place, bool is_fixed, int size) {
    const protocol::CatalogueOperand& operand = sample.operands[place];
    Variable input = InputOf(operand.dtype, operand.shape, rng_.Within({1, 9999}));
    input.sample = operand.literal + "$DEVICE";
    if (HasDomain(sample, place)) {
      input.flavour = generators::Flavour::kRanged;
      input.range = {operand.low, operand.high};
    }
    if (Has(recipe_.listed.name, "polynomial") && place == 1) input.range = {0, 9};
    if (recipe_.listed.name == "__getitem__" && place > 0 && operand.dtype == "int64")
      input.range.low = -input.range.high - 1;
    const generators::Shape& first = sample.operands.front().shape;
    if (form_ == Form::kWide && !first.empty() && first.back() > 1) {
      generators::Shape wide = operand.shape;
      std::ranges::replace(wide, first.back(), size);
      if (generators::ElementsOf(wide) <= kMostWideElements) input.type.shape = wide;
    }
    if (form_ == Form::kWide && input.initial == "$DATA" && rng_.Percent(60))
      input.initial = generators::DataWithLayout(rng_, input.type.shape);
    // It is a mistake to write to an expanded tensor, though eager does not always notice.
    if (Has(input.initial, ".expand_as(") && Has(sample.call, "max_norm=")) input.initial = "$DATA";
    if (is_fixed) input.initial = input.sample;
    if (form_ == Form::kGradient && Has(operand.dtype, "float") && IsDifferentiable(sample, place))
      input.initial += ".requires_grad_()";
    return input;
  }

  // Statistics and the weights of a loss come after the first two operands, and must have no
  // gradient.
  [[nodiscard]] bool IsDifferentiable(const OperatorSample& sample, std::size_t place) const {
    const std::string& name = recipe_.listed.name;
    if (place == 0) return true;
    if (Has(name, "batch_norm") || Has(name, "instance_norm")) return false;
    return !(Has(name, "loss") || Has(name, "cross_entropy")) ||
           (place == 1 && !Has(sample.call, "weight=$a1"));
  }

  Code WithOut(const Code& call, const OperatorSample& sample) {
    std::vector<Code> buffers;
    for (const protocol::SampleResult& result : sample.results) {
      Variable buffer = InputOf(result.dtype, result.shape, 0);
      buffer.name = "buffer";
      buffer.initial =
          fmt::format("torch.ones({}, dtype=torch.{})$DEVICE", result.shape, result.dtype);
      buffers.push_back(Writable(Declare(buffer)));
    }
    return fmt::format("{}, out={}{}{})", call.substr(0, call.size() - 1),
                       sample.is_sequence ? "(" : "", fmt::join(buffers, ", "),
                       sample.is_sequence ? ",)" : "");
  }

  void AddStatement(const OperatorSample& sample, const Code& call) {
    const bool is_unpacked = sample.is_sequence && sample.results.size() <= kMostUnpacked;
    std::vector<Id> values(is_unpacked ? sample.results.size() : 1);
    std::vector<Code> names;
    names.reserve(values.size());
    for (Id& value : values) names.push_back(generators::Bind(value = AddLocal(program_)));
    program_.statements.push_back({kSampleConstruct, true,
                                   fmt::format("{}{} = {}", fmt::join(names, ", "),
                                               is_unpacked && names.size() == 1 ? "," : "", call)});
    const bool are_tensors =
        values.size() == sample.results.size() && is_unpacked == sample.is_sequence;
    for (std::size_t i = 0; i < values.size(); ++i) {
      std::string neighbour = are_tensors ? recipe_.neighbour(sample.results[i].dtype) : "";
      // The operator must not be blamed for the layout that its neighbour chooses.
      if (form_ == Form::kWide && !neighbour.empty())
        neighbour = "(" + neighbour + ").contiguous()";
      program_.results.push_back(neighbour.empty() ? values[i]
                                                   : AddNeighbour(program_, neighbour, values[i]));
    }
  }

  const Recipe& recipe_;
  Form form_;
  generators::Rng rng_;
  Program program_;
  bool has_drawn_ = false;
  bool has_complex_ = false;
};

}  // namespace

std::vector<OperatorSample> ChooseSamples(std::vector<OperatorSample> all, Form form) {
  if (form == Form::kError) {
    all.resize(std::min(all.size(), kMostSamples));
    return all;
  }
  const std::size_t count = form == Form::kMore                            ? 2 * kSamplesTogether
                            : form == Form::kWide                          ? kMostSamples
                            : form == Form::kInPlace || form == Form::kOut ? 2
                                                                           : kSamplesTogether;
  std::vector<OperatorSample> chosen = MostUnlikeFirst(std::move(all), count);
  if (form == Form::kMore)
    chosen.erase(chosen.begin(),
                 chosen.begin() + std::min<int>(std::ssize(chosen), kSamplesTogether));
  return chosen;
}

std::optional<Program> ProgramOf(const Recipe& recipe, std::span<const OperatorSample> samples,
                                 const generators::Probe& probe) {
  SampleWriter writer(recipe);
  for (const OperatorSample& sample : samples) writer.Add(sample);
  const Program whole = std::move(writer).Finish();
  if (whole.statements.empty()) return std::nullopt;
  // The fuzzer's values may crash an eager kernel, and then the samples' own have to do.
  for (const std::size_t calls : {whole.calls.size(), std::size_t{1}}) {
    Program program = whole;
    program.calls.resize(calls);
    generators::Rng rng(0, 0);
    if (Calibrate(program, probe, rng, recipe.policy).succeeded && SamplesIn(program) > 0 &&
        program.contexts.empty())
      return program;
  }
  return std::nullopt;
}

int SamplesIn(const Program& program) {
  return static_cast<int>(
      std::ranges::count(program.statements, kSampleConstruct, &generators::Statement::construct));
}

Program WithPlainOperator(Program slice, std::size_t call, const std::string& plain) {
  std::set<Id> inputs;
  for (const generators::Mention& each : Mentions(slice.statements)) {
    if (slice.variables[each.variable].home == generators::Home::kArgument)
      inputs.insert(each.variable);
  }
  slice.statements.clear();
  slice.results.clear();
  for (const Id input : inputs) slice.results.push_back(AddNeighbour(slice, plain, input));
  slice.calls = {
      {.values = slice.calls[call].values, .rows = 0, .inputs = slice.calls[call].inputs}};
  slice.has_backward = false;
  return slice;
}

Program ProgramOfNeighbours(const std::string& neighbour, const std::string& dtype, int times) {
  Program program{.variables = {InputOf(dtype, {3, 5}, 1)}};
  Id value = 0;
  for (; times > 0; --times) value = AddNeighbour(program, neighbour, value);
  program.results = {value};
  AddDrawnCalls(program, dtype.starts_with("complex") ? Inputs::kInexact : Inputs::kSpecial);
  return program;
}

}  // namespace branchsmith::sweep
