#include "generators/build/swarm.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace branchsmith::generators {
namespace {

constexpr Interval kLaterStatements = {2, 4};

using Filter = std::function<bool(const Construct&)>;

class SwarmDraw {
 public:
  SwarmDraw(Rng& rng, const Policy& policy, bool is_dense)
      : rng_(rng),
        policy_(policy),
        is_dense_(is_dense),
        is_predictable_(!is_dense && policy.focus.empty() &&
                        rng.Percent(policy.predictable_percent)),
        is_tensor_heavy_(policy.focus.empty()
                             ? !is_predictable_ && !policy.without.contains("tensors") &&
                                   rng.Percent(policy.tensor_heavy_percent)
                             : policy.focus == std::set<std::string>{"tensors"}) {}

  Swarm Run() && {
    for (const Construct& each : Constructs()) {
      const bool is_setting = each.statement == nullptr && each.next_call == nullptr;
      if (each.Is(kIsBasic) || (is_setting && DrawsSetting(each))) {
        swarm_.constructs.push_back(&each);
      }
    }
    const auto is_focused = [&](const Construct& c) { return Policy::IsNamedIn(policy_.focus, c); };
    const auto is_statement = [](const Construct& c) { return c.statement != nullptr; };
    const auto is_tensors = [](const Construct& c) { return c.statement && c.family == "tensors"; };
    const int statements = rng_.Within(policy_.swarm_statements);
    const int focused =
        Add(statements, [&](const auto& c) { return c.statement && is_focused(c); });
    if (is_tensor_heavy_) {
      Add(1, [](const Construct& c) { return c.name == "operator"; });
      Add(statements - focused, is_tensors);
    }
    // A focus on changes between calls needs state to change.
    if (focused == 0) Add(is_tensor_heavy_ ? rng_.Within({0, 1}) : statements, is_statement);
    if (!is_tensor_heavy_ && rng_.Percent(policy_.branching_percent)) {
      Add(1, [](const Construct& c) { return c.name == "branch"; });
    }
    if (!is_tensor_heavy_ || rng_.Percent(30)) {
      Add(rng_.Within({1, 2}), [](const Construct& c) { return c.Is(kBreaks); });
    }
    const int changes = rng_.Within(policy_.swarm_changes);
    if (Add(changes, [&](const Construct& c) { return c.next_call && is_focused(c); }) == 0) {
      // Three times as many, since most need something to change that the program may lack.
      Add(3 * changes, [](const Construct& c) { return c.next_call != nullptr; });
    }
    swarm_.statements =
        rng_.Within(is_tensor_heavy_ ? policy_.tensor_heavy_statements : policy_.statements);
    swarm_.breaks = is_tensor_heavy_ ? 1 : rng_.Within(policy_.breaks);
    return std::move(swarm_);
  }

  Swarm RunDense() && {
    for (const Construct& each : Constructs()) {
      if (each.statement == nullptr && DrawsSetting(each)) swarm_.constructs.push_back(&each);
    }
    const auto is_statement = [](const Construct& c) { return c.statement != nullptr; };
    Add(2, [&](const Construct& c) { return c.statement && Policy::IsNamedIn(policy_.focus, c); });
    Add(rng_.Within({3, 5}), is_statement);
    Add(1, [](const Construct& c) { return c.name == "pointwise"; });
    swarm_.statements = rng_.Within(policy_.dense_statements);
    if (!policy_.catalogue || !policy_.focus.empty()) return std::move(swarm_);
    // A statement more costs far less than a program. The first unguided programs are short all the
    // same, so that a few hundred runs get round the operators.
    const bool is_early = rng_.stream() < policy_.catalogue->Round();
    if (!is_early || policy_.variety) swarm_.statements += rng_.Within(kLaterStatements);
    const auto takes_turn = [&] { return is_early || rng_.Percent(policy_.in_turn_percent); };
    if (takes_turn()) MakeDue("opinfo");
    swarm_.needs_gradients = !swarm_.due.empty() && policy_.catalogue->IsTurnOfGradient(rng_);
    const bool has_new_rewrite =
        rng_.stream() < kProgramsPerRewrite * policy_.catalogue->rewrites().size();
    if (rng_.turn() % kProgramsPerRewrite == 0 && (has_new_rewrite || takes_turn()))
      MakeDue("registered_rewrite");
    return std::move(swarm_);
  }

 private:
  // 100 times the construct's weight, scaled by the policy.
  [[nodiscard]] int WeightOf(const Construct& construct) const {
    if (policy_.Excludes(construct) || (is_predictable_ && !construct.Is(kIsPredictable))) return 0;
    const bool has_caches = std::ranges::count(policy_.options, "_inductor.") > 0;
    const bool is_idle = (construct.Is(kIsForExport) && !policy_.is_exported) ||
                         (construct.Is(kIsForCaches) && !has_caches);
    if (is_idle && !policy_.focus.contains(std::string(construct.name))) return 0;
    if (is_dense_ ? !construct.NeedsDense() && !construct.Is(kFitsDense) : construct.NeedsDense())
      return 0;
    const auto percent = [&](const auto& listed) {
      const auto found = listed.find(construct.name);
      return found == listed.end() ? 100 : found->second;
    };
    return construct.weight * percent(policy_.damping) * percent(policy_.boosts) / 100;
  }

  void MakeDue(std::string_view name) {
    if (!policy_.Excludes(name)) swarm_.due.push_back(ConstructNamed(name));
  }

  bool DrawsSetting(const Construct& setting) {
    const bool is_wanted = policy_.focus.contains(std::string(setting.name));
    const int boost = is_tensor_heavy_ && setting.family == "tensors" ? 2 : 1;
    const int weight = WeightOf(setting);
    return weight > 0 && (is_wanted || rng_.Percent(boost * weight / 100));
  }

  // Returns how many there were to add.
  int Add(int count, const Filter& filter) {
    std::vector<int> weights;
    for (const Construct& each : Constructs()) {
      const bool is_new = std::ranges::count(swarm_.constructs, &each) == 0;
      weights.push_back(is_new && filter(each) ? WeightOf(each) : 0);
    }
    int added = 0;
    for (; added < count && std::ranges::max(weights) > 0; ++added) {
      const std::size_t index = rng_.Weighted(weights);
      weights[index] = 0;
      swarm_.constructs.push_back(&Constructs()[index]);
    }
    return added;
  }

  Rng& rng_;
  const Policy& policy_;
  bool is_dense_;
  bool is_predictable_;
  bool is_tensor_heavy_;
  Swarm swarm_;
};

}  // namespace

Swarm DrawSwarm(Rng& rng, const Policy& policy) { return SwarmDraw(rng, policy, false).Run(); }

Swarm DrawDenseSwarm(Rng& rng, const Policy& policy) {
  return SwarmDraw(rng, policy, true).RunDense();
}

bool DrawsDense(Rng& rng, const Policy& policy) {
  const auto is_of_graphs = [](const std::string& name) {
    const Construct* const construct = ConstructNamed(name);
    return construct != nullptr ? construct->NeedsDense() : name == "graphs";
  };
  if (!policy.focus.empty()) {
    const auto wanted = std::ranges::count_if(policy.focus, is_of_graphs);
    return wanted > 0 && std::cmp_less(rng.Below(policy.focus.size()), wanted);
  }
  return policy.dense_percent > 0 && !policy.without.contains("graphs") &&
         rng.Percent(policy.dense_percent);
}

}  // namespace branchsmith::generators
