// The part of Builder that runs a dense program while it is written.
#include <algorithm>
#include <array>
#include <ranges>
#include <span>
#include <utility>

#include "generators/build/builder.h"
#include "generators/build/dense.h"
#include "generators/build/printer.h"
#include "generators/build/variety.h"
#include "generators/ir/slices.h"
#include "generators/strings.h"

namespace branchsmith::generators {
namespace {

constexpr int kMostGrownElements = 24'000;
constexpr std::size_t kHighestValueRank = 6;
constexpr int kLongestToSplit = 300;
constexpr int kTriesForAnError = 80;
constexpr int kTriesInTurn = 4;
constexpr int kCandidates = 16;
constexpr int kMostProbed = 5;
constexpr double kWeightOfFailure = 0.25;

// Whether an operator has checked its arguments. A kernel that eager lacks for a dtype is no such
// check.
bool IsRefusal(const std::string& error) {
  return (error.starts_with("RuntimeError") || error.starts_with("IndexError")) &&
         std::ranges::none_of(
             std::array{"implemented", "support", "dtype", "type", "leaf", "view", "memory"},
             [&](const char* word) { return Has(error, word); });
}

// Each piece is a node of the graph, and thousands take minutes to compile.
bool MaySplitFinely(const Statement& statement, const Program& program) {
  const auto is_long = [&](const Mention& each) {
    return std::ranges::any_of(program.variables[each.variable].type.shape,
                               [](int size) { return size > kLongestToSplit; });
  };
  return (Has(statement.text, "unbind") || Has(statement.text, "split(")) &&
         std::ranges::any_of(Mentions(statement.text), is_long);
}

}  // namespace

Program Builder::Draft() const {
  Program draft = state_.program;
  if (draft.statements.empty()) draft.statements = state_.scopes.front().statements;
  draft.calls = {{.values = 1, .rows = 0, .inputs = Inputs::kOrdinary}};
  std::set<Id> bound;
  for (const auto& [id, binds] : Mentions(draft.statements)) {
    if (binds) bound.insert(id);
  }
  draft.results.assign(bound.begin(), bound.end());
  return draft;
}

bool Builder::LearnTypes() {
  if (state_.is_rejected) return false;
  const Program draft = Draft();
  const Script script = Print(draft, {.device = policy_.device, .purpose = Purpose::kDescribing});
  if (script.source == state_.learned_source) return true;
  const ProbeResult result = (*probe_)(script.source);
  if (wants_error_) {
    const auto is_last = [&](int line) {
      return line > 0 && line <= std::ssize(script.lines) &&
             script.lines[line - 1].statement == draft.statements.size() - 1;
    };
    return IsRefusal(result.error) && std::ranges::any_of(result.error_lines, is_last);
  }
  if (!result.error.empty() || result.described.size() != draft.results.size()) return false;
  int largest = kMostGrownElements;
  for (const Variable& each : draft.variables) {
    if (each.home != Home::kLocal) largest = std::max(largest, 2 * ElementsOf(each.type.shape));
  }
  for (std::size_t i = 0; i < draft.results.size(); ++i) {
    const Described& seen = result.described[i];
    const std::optional<Dtype> dtype = DtypeNamed(seen.dtype);
    const Type type = dtype ? Type::Tensor(*dtype, seen.shape) : Type{"any"};
    Variable& variable = (*this)[draft.results[i]];
    if (variable.home != Home::kLocal || !state_.learned.insert(draft.results[i]).second) {
      if (type != variable.type) return false;
      continue;
    }
    if (ElementsOf(seen.shape) > std::min(largest, kMostInputElements) ||
        seen.shape.size() > kHighestValueRank || (dtype && !policy_.support.Allows(*dtype)) ||
        (seen.is_dull && rng_.Percent(60)))
      return false;
    variable.type = type;
    if (dtype) variable.name = "t";
  }
  state_.learned_source =
      Print(Draft(), {.device = policy_.device, .purpose = Purpose::kDescribing}).source;
  return true;
}

bool Builder::KeepsDense(std::size_t first) {
  for (const Statement& statement : std::span(state_.scopes.back().statements).subspan(first)) {
    // It is a mistake to write to an expanded tensor, though eager does not always notice.
    const auto is_expanded = [](const Variable& each) { return Has(each.initial, ".expand_as("); };
    const bool writes = MayWrite(statement) || Has(statement.text, "out=");
    if (writes && std::ranges::any_of(program().variables, is_expanded)) return false;
    if (MaySplitFinely(statement, program())) return false;
    for (const std::string& name : CalledIn(statement.text, program().variables)) {
      const auto damped = policy_.damping.find(name + "()");
      if (damped != policy_.damping.end() && !rng_.Percent(damped->second)) return false;
    }
  }
  // A write that nothing reads is dead code, whose errors a compiler need not raise.
  if (const Block& all = state_.scopes.back().statements; first < all.size()) {
    const std::vector<Mention> mentions = Mentions(all.back().text);
    if (!mentions.empty() && BoundBy(all.back()).empty()) Observe(mentions.front().variable);
  }
  return LearnTypes();
}

bool Builder::KeepsLastStatement() {
  return KeepsDense(state_.scopes.back().statements.size() - 1);
}

bool Builder::TryDenseStatement(const Construct& construct) {
  const std::size_t first = state_.scopes.back().statements.size();
  // If a statement inside a candidate had candidates too, their number would grow with each level.
  if (!policy_.variety || wants_error_ || is_in_turn_ || is_writing_candidates_ ||
      construct.Is(kProbes))
    return construct.statement(*this) && KeepsDense(first);
  struct Candidate {
    double novelty;
    std::vector<Traits> traits;
    State state;
  };
  std::vector<Candidate> candidates;
  const State before = state_;
  is_writing_candidates_ = true;
  for (int left = kCandidates; left > 0; --left, state_ = before) {
    if (!construct.statement(*this) || state_.is_rejected) continue;
    std::vector<Traits> traits =
        TraitsOf(std::span(state_.scopes.back().statements).subspan(first), program());
    candidates.push_back({policy_.variety->NoveltyOf(traits), traits, std::move(state_)});
  }
  is_writing_candidates_ = false;
  std::ranges::stable_sort(candidates, std::greater(), &Candidate::novelty);
  for (Candidate& each : candidates | std::views::take(kMostProbed)) {
    state_ = std::move(each.state);
    const bool runs = KeepsDense(first);
    policy_.variety->Count(each.traits, runs ? 1 : kWeightOfFailure);
    if (runs) return true;
  }
  return false;
}

void Builder::Favour(const std::vector<std::string_view>& names) {
  for (const std::string_view name : names) {
    if (!policy_.Excludes(name))
      swarm_.constructs.insert(swarm_.constructs.end(), 6, ConstructNamed(name));
  }
}

void Builder::AddDueStatements() {
  is_in_turn_ = true;
  for (const Construct* const construct : std::exchange(swarm_.due, {})) {
    current_construct_ = *construct;
    bool is_added = false;
    for (int tries = 0; tries < kTriesInTurn && !is_added; ++tries)
      is_added = Attempt([&] { return TryStatement(*construct); });
  }
  is_in_turn_ = false;
}

// Arguments that are drawn together often do not fit, so it is enough to wait for such a draw.
void Builder::AddRefusedStatement() {
  wants_error_ = true;
  bool is_added = false;
  for (int tries = 0; tries < kTriesForAnError && !is_added; ++tries) {
    current_construct_ = *ConstructNamed(rng_.Pick(std::array{
        "window", "window", "movement", "reduction", "normalisation", "product_rewrite"}));
    is_added = !policy_.Excludes(current_construct_) &&
               Attempt([&] { return TryStatement(current_construct_); });
  }
  wants_error_ = false;
  palette().ends_in_error = is_added;
  if (!is_added) program().settings.erase("bad_argument");
}

void Builder::FinishDense() {
  AddDenseCalls(*this);
  if (palette().ends_in_error) {
    program().calls.resize(1);
    program().calls.front().contexts = {"contextlib.suppress(Exception)"};
    return;
  }
  // A value that is also returned must be kept in memory, and stops a rewrite from matching.
  std::vector<Id>& results = program().results;
  for (const Id id : state_.learned) {
    if (rng_.Percent(12) && std::ranges::count(results, id) == 0) results.push_back(id);
  }
  RunSettings(&Construct::finish);
}

}  // namespace branchsmith::generators
