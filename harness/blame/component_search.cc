#include "harness/blame/component_search.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "harness/blame/narrowing.h"
#include "harness/strings.h"
#include "harness/triage/cause/python_files.h"

namespace branchsmith::blame {
namespace {

constexpr std::size_t kMostMembers = 3;

Switch SwitchOf(const triage::Component& component,
                const std::vector<protocol::UsedMember>& members = {}) {
  std::vector<std::string> operators;
  std::vector<std::string> names;
  std::string joined;
  for (const protocol::UsedMember& member : members) {
    operators.push_back("torch.ops." + member.name);
    names.push_back(triage::PythonLiteral(member.name));
    joined += (joined.empty() ? "" : ",") + member.name;
  }
  std::string code = ReplaceAll(component.code, "{joined}", triage::PythonLiteral(joined));
  code = ReplaceAll(code, "{members}", fmt::format("{}", fmt::join(operators, ", ")));
  std::vector<std::string> imports = component.imports;
  if (imports.empty()) imports = {ConfigOf(code)};
  return {imports, ReplaceAll(code, "{names}", fmt::format("{}", fmt::join(names, ", ")))};
}

}  // namespace

ComponentSearch::ComponentSearch(Experiment& experiment,
                                 std::function<std::string(const Switch&)> program,
                                 protocol::Stage stage, int event,
                                 const std::vector<protocol::ChangedSetting>& settings)
    : experiment_(experiment), program_(std::move(program)), event_(event) {
  std::ranges::copy_if(triage::Components(), std::back_inserter(untried_), [&](const auto& each) {
    const bool acts =
        stage == protocol::Stage::kBackend || (stage == protocol::Stage::kAten && each.is_in_aten);
    return acts && each.part_of.empty();
  });
  for (const protocol::ChangedSetting& setting : settings) {
    if (!setting.undo.empty())
      untried_.push_back({.name = "the setting " + setting.code, .code = setting.undo});
  }
  std::ranges::reverse(untried_);
}

std::optional<Culprit> ComponentSearch::Next(const std::string& operation) {
  while (!untried_.empty()) {
    const triage::Component component = std::move(untried_.back());
    untried_.pop_back();
    if (auto culprit = component.has_members ? TryMembers(component, operation) : Try(component))
      return culprit;
  }
  return std::nullopt;
}

bool ComponentSearch::Mends(const Switch& off) {
  return experiment_.Ask(program_(off)) == Answer::kAgrees;
}

const ComponentSearch::Members& ComponentSearch::Used() {
  if (!used_) {
    const protocol::ListComponentsRequest request{experiment_.RunOf(program_({})),
                                                  {.event = event_}};
    used_ = experiment_.worker().Run(request).members;
  }
  return *used_;
}

std::optional<Culprit> ComponentSearch::Try(const triage::Component& component) {
  if (!Mends(SwitchOf(component))) return std::nullopt;
  for (const triage::Component& part : triage::Components()) {
    if (part.part_of == component.name && Mends(SwitchOf(part)))
      return Culprit{part.name, SwitchOf(part), SwitchOf(component)};
  }
  return Culprit{component.name, SwitchOf(component)};
}

std::optional<Culprit> ComponentSearch::TryMembers(const triage::Component& component,
                                                   const std::string& operation) {
  const Members& used = Used();
  std::set<int> all;
  for (int index = 0; index < std::ssize(used); ++index) {
    if (used[index].component == component.name) all.insert(index);
  }
  const auto members = [&](const std::set<int>& indices) {
    Members chosen(indices.size());
    std::ranges::transform(indices, chosen.begin(), [&](int index) { return used[index]; });
    return chosen;
  };
  const auto mends = [&](const std::set<int>& indices) {
    return Mends(SwitchOf(component, members(indices)));
  };
  if (all.empty()) return std::nullopt;
  std::set<int> needed;
  const Answer without_all = experiment_.Ask(program_(SwitchOf(component, members(all))));
  if (without_all == Answer::kAgrees) {
    // Leaving an operand to eager often steers around the fault too.
    const auto own = std::ranges::find_if(
        all, [&](int index) { return used[index].name.starts_with("aten." + operation + "."); });
    const bool is_own = all.size() > 1 && own != all.end() && mends({*own});
    needed = is_own ? std::set{*own} : Narrow(all, mends, kMostMembers).all;
  }
  // Some operators cannot do without their decomposition or lowering.
  for (auto each = all.begin();
       without_all == Answer::kOther && all.size() > 1 && each != all.end() && needed.empty();
       ++each) {
    if (mends({*each})) needed = {*each};
  }
  if (needed.empty()) return std::nullopt;
  std::vector<std::string> labels(needed.size());
  std::ranges::transform(members(needed), labels.begin(), &protocol::UsedMember::label);
  return Culprit{fmt::format("the {} {}", component.name, fmt::join(labels, " and ")),
                 SwitchOf(component, members(needed))};
}

}  // namespace branchsmith::blame
