#include "harness/explore/explorer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <map>
#include <random>
#include <set>
#include <tuple>
#include <utility>

#include "harness/explore/one_change.h"

namespace branchsmith::explore {
namespace {

constexpr int kAttemptsPerBranch = 400;
constexpr std::size_t kMostSteps = 12;

using Steps = std::vector<std::string>;

std::string Joined(const Steps& steps) {
  std::string line;
  for (const std::string& step : steps) line += (line.empty() ? "" : "; ") + step;
  return line;
}

std::string Literal(double number) {
  std::array<char, 32> text{};
  const auto end =
      std::to_chars(text.data(), text.data() + text.size(), number, std::chars_format::general, 4);
  return {text.data(), end.ptr};
}

// Hill climbing: for each branch direction not yet taken, perturbs the input that came closest.
class BranchSearch {
 public:
  BranchSearch(const std::vector<Input>& inputs, const std::vector<Outcome>& reached,
               const Try& attempt)
      : inputs_(inputs), attempt_(attempt) {
    for (const Outcome& outcome : reached) seen_.emplace(outcome.branch, outcome.taken);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (inputs[i].kind == "tensor" || inputs[i].kind == "float") movable_.push_back(i);
    }
  }

  std::vector<std::string> Run(double seconds) && {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
    if (!movable_.empty()) Visit({});
    while (std::chrono::steady_clock::now() < deadline) {
      Target* const target = NextTarget();
      if (target == nullptr) break;
      ++target->attempts;
      Steps steps = target->closest;
      if (steps.size() == kMostSteps) steps.pop_back();
      steps.push_back(DrawStep(target->margin));
      Visit(steps);
    }
    return std::move(found_);
  }

 private:
  struct Target {
    Steps closest;
    double margin = 0;
    int attempts = 0;
  };

  Target* NextTarget() {
    Target* next = nullptr;
    for (auto& [outcome, target] : targets_) {
      if (seen_.contains(outcome) || target.attempts == kAttemptsPerBranch) continue;
      if (next == nullptr || target.attempts < next->attempts) next = &target;
    }
    return next;
  }

  void Visit(const Steps& steps) {
    const Attempt attempt = attempt_(Joined(steps));
    bool is_new = false;
    for (const Outcome& outcome : attempt.outcomes) {
      is_new = seen_.emplace(outcome.branch, outcome.taken).second || is_new;
      const auto [entry, is_first] =
          targets_.try_emplace({outcome.branch, !outcome.taken}, Target{steps, outcome.margin});
      if (!is_first && outcome.margin < 0.9 * entry->second.margin) {
        entry->second.closest = steps;
        entry->second.margin = outcome.margin;
      }
    }
    if (is_new && !steps.empty()) found_.push_back(Joined(steps));
  }

  std::uint64_t Below(std::uint64_t limit) { return random_() % limit; }

  std::string DrawStep(double margin) {
    const std::size_t index = movable_[Below(movable_.size())];
    std::int64_t elements = 1;
    for (const std::int64_t size : inputs_[index].sizes)
      elements *= std::max<std::int64_t>(size, 1);
    // A condition often follows the sum or one element, and then the margin is the step to take.
    static constexpr std::array kOvershoots = {1.0, 1.25, 1.25, 2.0, 0.5, 8.0};
    double amount = margin * kOvershoots.at(Below(kOvershoots.size()));
    if (Below(3) == 0) amount /= static_cast<double>(elements);
    if (Below(3) == 0 || !std::isfinite(amount) || amount == 0) {
      amount = std::ldexp(1.0, static_cast<int>(Below(14)) - 4);
    }
    const std::string number = Literal(Below(2) == 0 ? amount : -amount);
    const std::string element = ", element=" + std::to_string(Below(elements));

    std::string change = "shift=" + number;
    const std::uint64_t kind = inputs_[index].kind == "float" ? 0 : Below(16);
    if (kind == 15 && inputs_[index].is_floating) {
      change = std::string("shift=float('") + (Below(2) == 0 ? "nan" : "inf") + "')" + element;
    } else if (kind >= 13) {
      change = "noise=" + number + ", seed=" + std::to_string(Below(1000));
    } else if (kind >= 9) {
      static constexpr std::array kScales = {-1.0, 0.0, 0.5, 2.0, 0.125, 8.0, 1.0 / 128, 128.0};
      change = "scale=" + Literal(kScales.at(Below(kScales.size())));
    } else if (kind >= 4) {
      change += element;
    }
    const std::string name = "inputs[" + std::to_string(index) + "]";
    return name + " = moved(" + name + ", " + change + ")";
  }

  const std::vector<Input>& inputs_;
  const Try& attempt_;
  std::vector<std::size_t> movable_;
  std::mt19937_64 random_;
  std::set<std::pair<std::string, bool>> seen_;
  std::map<std::pair<std::string, bool>, Target> targets_;
  std::vector<std::string> found_;
};

}  // namespace

std::vector<std::string> Explore(const std::vector<Input>& inputs,
                                 const std::vector<Outcome>& reached, const Try& attempt,
                                 double seconds) {
  std::vector<std::string> variants = BranchSearch(inputs, reached, attempt).Run(seconds);
  for (const std::string& change : OneThingChanged(inputs)) {
    if (attempt(change).ran) variants.push_back(change);
  }
  return variants;
}

std::vector<Outcome> OneSided(const std::vector<Outcome>& outcomes) {
  std::map<std::string, std::map<bool, Outcome>> ways;
  for (const Outcome& outcome : outcomes) ways[outcome.branch].emplace(outcome.taken, outcome);
  std::vector<Outcome> one_sided;
  for (const auto& [branch, taken] : ways) {
    if (taken.size() == 1) one_sided.push_back(taken.begin()->second);
  }
  std::ranges::sort(one_sided, {},
                    [](const Outcome& o) { return std::tie(o.file, o.line, o.branch); });
  return one_sided;
}

}  // namespace branchsmith::explore
