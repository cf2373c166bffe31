#include "harness/triage/findings/known.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "generators/strings.h"
#include "harness/error.h"
#include "harness/protocol/pipeline.h"
#include "harness/toml.h"

namespace branchsmith::triage {
namespace {

using generators::Has;

constexpr int kFormat = 1;
constexpr const char* kAccepted = "accepted by its id";

std::pair<int, int> MajorAndMinor(const std::string& version) {
  std::pair<int, int> numbers;
  char dot = 0;
  std::istringstream(version) >> numbers.first >> dot >> numbers.second;
  return numbers;
}

// A misspelt key would silently widen a signature.
std::string FaultOf(const Json& entry, const KnownBug& bug) {
  const Json keys = ToJson(bug);
  for (const auto& [key, value] : entry.items()) {
    if (!keys.contains(key)) return fmt::format("has the unknown key '{}'", key);
  }
  for (const Json& patch : entry.value("neutraliser", Json::array())) {
    const auto has_only = [&](std::initializer_list<const char*> names) {
      return patch.size() == names.size() &&
             std::ranges::all_of(names, [&](const char* name) { return patch.contains(name); });
    };
    if (!has_only({"setting", "value"}) && !has_only({"function", "new"}) &&
        !has_only({"function", "old", "new"}))
      return "has a patch that is neither `setting` and `value`, nor `function`, `old` and `new`";
  }
  if (bug.title.empty()) return "needs a title";
  if (bug.stage == Stage::kUnlocated) return "needs a stage: capture, split, aten or backend";
  if (bug.IsOfABackend() && !entry.contains("backend")) return "needs the name of its backend";
  if (std::ranges::count(bug.other_errors, "") > 0 ||
      (bug.error.empty() && !bug.other_errors.empty()))
    return "has `other_errors` that would match any error";
  if (bug.needs.empty() && bug.error.empty() && bug.neutraliser.empty() &&
      bug.same_cause_as.empty())
    return "needs `needs`, `error` or `neutraliser`, or it would match any bug";
  return bug.script.empty() || fs::is_regular_file(bug.script) ? "" : "has no script " + bug.script;
}

}  // namespace

bool KnownBug::NeedsBackendFlag() const { return !protocol::TargetNamed(backend).is_in_torch; }

bool KnownBug::IsFoundWith(const protocol::Pipeline& tested) const {
  const protocol::Target& target = tested.target;
  return !IsOfABackend() || tested.text == backend || target.name == backend ||
         (!target.like.empty() && target.like == backend);
}

Recognition KnownBug::AsRecognitionOf(const Finding& finding) const {
  return {name, title, link, finding.known.is_certain && finding.known.name == name};
}

bool KnownBug::CanShowOn(const std::map<std::string, std::string>& machine) const {
  const std::pair<int, int> python = MajorAndMinor(machine.at("python"));
  const auto isa = machine.find("vector_isa");
  return python >= MajorAndMinor(oldest_python) &&
         (newest_python.empty() || python <= MajorAndMinor(newest_python)) &&
         (vector_isa.empty() || (isa != machine.end() && Has(isa->second, vector_isa)));
}

bool KnownBug::MayStartAt(Stage start) const {
  return stage == start || std::ranges::count(twins, start, &KnownBug::stage) > 0;
}

bool KnownBug::HasErrorOf(const oracles::Evidence& evidence) const {
  const auto is_in_error = [&](const std::string& part) { return Has(evidence.compiled, part); };
  return !error.empty() && (is_in_error(error) || std::ranges::any_of(other_errors, is_in_error));
}

bool KnownBug::Describes(const Finding& finding) const {
  if (needs.empty() && error.empty()) return false;
  const auto is_mentioned = [&](const std::string& alternatives) {
    return std::ranges::any_of(generators::Split(alternatives, '|'), [&](std::string_view word) {
      return finding.cause.mentions.contains(std::string(word));
    });
  };
  // In a project's entry, the need `lambda` counts as met, because reduction may have inlined it.
  const auto is_met = [&](const std::string& need) {
    return is_mentioned(need) || (is_own && need == "lambda" && needs.size() > 1);
  };
  Words unasked = finding.cause.features;
  for (const std::string& alternatives : needs) {
    for (const std::string_view word : generators::Split(alternatives, '|'))
      unasked.erase(std::string(word));
  }
  if (finding.cause.is_minimal && !IsToldByItsError() && std::ssize(unasked) > spare) return false;
  const auto names_the_node = [&](const std::string& alternatives) {
    return std::ranges::count(generators::Split(alternatives, '|'), *finding.cause.needs.begin()) >
           0;
  };
  const bool has_node = finding.cause.basis == Cause::Basis::kNode && !finding.cause.needs.empty();
  const auto is_operator_of_graph = [&](const std::string& word) {
    return std::ranges::any_of(needs, [&](const std::string& each) {
      return std::ranges::count(generators::Split(each, '|'), word) > 0;
    });
  };
  if (finding.cause.basis == Cause::Basis::kGraph && finding.cause.is_minimal && !any_operator &&
      !IsToldByItsError() && std::ranges::none_of(finding.cause.needs, is_operator_of_graph))
    return false;
  if (has_node && !any_operator && !IsToldByItsError() &&
      std::ranges::none_of(needs, names_the_node))
    return false;
  const oracles::Evidence& evidence = finding.evidence;
  const auto is_in_title = [&](std::string_view part) { return Has(evidence.title, part); };
  // An error is another bug than a wrong result, unless the entry says that it is expected.
  const bool has_symptom = symptom.empty()
                               ? evidence.IsError() == !error.empty()
                               : std::ranges::any_of(generators::Split(symptom, '|'), is_in_title);
  // Another backend may have handed part of a graph to the bug's own, whose error says so.
  const std::string own_error = protocol::TargetNamed(backend).own_error;
  const bool is_its_backend =
      IsFoundWith(protocol::Pipeline::Parse(evidence.site.backend)) ||
      (!own_error.empty() && std::ranges::count(evidence.error_types, own_error) > 0);
  return finding.stage == stage && is_its_backend && has_symptom &&
         (error.empty() || HasErrorOf(evidence)) && std::ranges::all_of(needs, is_met) &&
         std::ranges::none_of(unless, is_mentioned);
}

KnownList::KnownList(const fs::path& shipped, const fs::path& own, std::set<Severity> failing)
    : failing_(std::move(failing)) {
  if (!own.empty()) Read(own, /*is_own=*/true);
  Read(shipped / "known.toml", /*is_own=*/false);
  const fs::directory_iterator folder(shipped / "bugs");
  for (const fs::path& file : std::set<fs::path>(begin(folder), end(folder))) {
    if (file.extension() != ".py") continue;
    Json entry = TomlInComment(file, "bug");
    entry["script"] = file.filename();
    Add(file, file.stem(), entry, /*is_own=*/false);
  }
  for (const KnownBug& bug : bugs_) {
    if (bug.same_cause_as.empty()) continue;
    const auto cause = std::ranges::find(bugs_, bug.same_cause_as, &KnownBug::name);
    if (cause == bugs_.end())
      throw Error(fmt::format("{} has the same cause as '{}', which no list has", bug.name,
                              bug.same_cause_as));
    cause->twins.push_back(&bug);
  }
}

void KnownList::Add(const fs::path& file, const std::string& name, const Json& entry, bool is_own) {
  std::string fault;
  try {
    KnownBug& bug = bugs_.emplace_back(FromJson<KnownBug>(entry.get_ref<const Json::object_t&>()));
    bug.name = name;
    bug.is_own = is_own;
    if (!bug.script.empty())
      bug.script = (fs::absolute(file).parent_path() / bug.script).lexically_normal();
    fault = FaultOf(entry, bug);
  } catch (const Json::type_error&) {
    fault = "has a value of the wrong type";
  }
  if (!fault.empty()) throw Error(fmt::format("{}: bugs.{} {}", Displayed(file), name, fault));
}

const KnownBug* KnownList::Named(const std::string& name) const {
  const auto bug = std::ranges::find(bugs_, name, &KnownBug::name);
  return bug == bugs_.end() ? nullptr : &*bug;
}

void KnownList::Read(const fs::path& file, bool is_own) {
  const Json list = ReadToml(file);
  std::string place;
  const auto refuse = [&](const std::string& why) {
    return Error(fmt::format("{}: {} {}", Displayed(file), place, why));
  };
  try {
    place = "format";
    RefuseIfNewer(file, FromJson<int>(list.value("format", Json(kFormat))), kFormat);
    for (const auto& [key, value] : list.items()) {
      place = key;
      if (key == "accept") {
        accepted_ = FromJson<std::vector<std::string>>(value);
      } else if (key == "versions" && !is_own) {
        versions_ = FromJson<std::vector<std::string>>(value);
      } else if (key != "bugs" && key != "format") {
        throw refuse("is not one of accept, bugs, format");
      }
    }
    place = "bugs";
    const Json bugs = list.value("bugs", Json::object());
    for (const auto& [name, entry] : bugs.get_ref<const Json::object_t&>())
      Add(file, name, entry, is_own);
  } catch (const Json::type_error&) {
    throw refuse("has a value of the wrong type");
  }
}

const KnownBug* KnownList::WithScript(const fs::path& script) const {
  const auto bug = std::ranges::find(bugs_, script.string(), &KnownBug::script);
  return bug == bugs_.end() ? nullptr : &*bug;
}

bool KnownList::Covers(const std::string& torch) const {
  return std::ranges::count(versions_, MajorAndMinor(torch), MajorAndMinor) > 0;
}

bool KnownList::IsExpected(const KnownBug& bug, const std::string& torch) const {
  const auto has = [&](const std::string& version) {
    return std::ranges::count(bug.versions, MajorAndMinor(version), MajorAndMinor) > 0;
  };
  if (bug.is_own || Covers(torch)) return has(torch) || (bug.is_own && bug.versions.empty());
  const auto next = std::ranges::lower_bound(versions_, MajorAndMinor(torch), {}, MajorAndMinor);
  return (next != versions_.end() && has(*next)) || (next != versions_.begin() && has(next[-1]));
}

std::vector<const KnownBug*> KnownList::Candidates(const Finding& finding,
                                                   const std::string& torch) const {
  std::vector<const KnownBug*> candidates;
  for (const KnownBug& bug : bugs_) {
    if (IsExpected(bug, torch) && bug.Describes(finding)) candidates.push_back(&bug);
  }
  // The most specific entry is the likeliest.
  std::ranges::stable_sort(candidates, std::greater(), [](const KnownBug* bug) {
    return std::tuple(bug->is_own, !bug->error.empty(), bug->needs.size());
  });
  return candidates;
}

const KnownBug* KnownList::Recognise(const Finding& finding, const std::string& torch) const {
  const KnownBug* const proven = finding.known.is_certain ? Named(finding.known.name) : nullptr;
  for (const KnownBug* bug : Candidates(finding, torch)) {
    // The project's entry decides whether it fails.
    if (proven != nullptr && (!bug->is_own || !bug->neutraliser.empty())) break;
    if (std::ranges::count(finding.ruled_out, bug->name) > 0) continue;
    if (finding.cause.is_minimal || bug->IsToldByItsError()) return bug;
  }
  return proven;
}

bool KnownList::Accept(Finding& finding) const {
  const std::string& name = finding.known.name;
  // Release 0.6.0 had no dense programs, and told a backend's bugs apart by their operators alone.
  if (const Cause& cause = finding.cause; cause.basis == Cause::Basis::kGraph && cause.is_minimal) {
    const Cause former{.basis = Cause::Basis::kNode, .stage = cause.stage, .needs = cause.needs};
    const std::string id = former.Id(finding.evidence.site.backend);
    if (name.empty() && std::ranges::count(accepted_, id) > 0)
      finding.known = {id, kAccepted, "", true};
  }
  // Nor did it look for the root cause of an error.
  if (Cause former = finding.cause; Has(former.symptom, kBeforeRootCause) && name.empty()) {
    former.symptom.erase(former.symptom.find(kBeforeRootCause));
    const std::string id = former.Id(finding.evidence.site.backend);
    if (std::ranges::count(accepted_, id) > 0) finding.known = {id, kAccepted, "", true};
  }
  // Nor for a trait.
  if (Cause former = finding.cause; !std::exchange(former.trait, "").empty() && name.empty()) {
    const std::string id = former.Id(finding.evidence.site.backend);
    if (std::ranges::count(accepted_, id) > 0) finding.known = {id, kAccepted, "", true};
  }
  if (std::ranges::count(accepted_, finding.id) > 0) {
    if (name.empty()) finding.known = {finding.id, kAccepted, "", true};
    return true;
  }
  // An experiment cannot tell two scripts of one cause apart, so either name accepts both.
  const auto accepts_it = [&](const KnownBug& bug) {
    return !name.empty() && (bug.name == name || bug.same_cause_as == name) &&
           (bug.is_own || std::ranges::count(accepted_, bug.name) > 0);
  };
  return (!name.empty() && std::ranges::count(accepted_, name) > 0) ||
         std::ranges::any_of(bugs_, accepts_it);
}

bool KnownList::Tolerate(Finding& finding) const {
  if (failing_.empty() || failing_.contains(SeverityOf(finding))) return false;
  finding.fails = false;
  return true;
}

void KnownList::JudgeFuzzed(Finding& finding, const std::string& torch) const {
  const KnownBug* const bug = Recognise(finding, torch);
  finding.known = bug != nullptr ? bug->AsRecognitionOf(finding) : Recognition();
  Accept(finding);
  finding.could_be.clear();
  if (finding.known.name.empty()) {
    for (const KnownBug* each : Candidates(finding, torch)) {
      if (std::ranges::count(finding.ruled_out, each->name) == 0)
        finding.could_be.push_back(each->name);
    }
  }
  finding.fails = !finding.is_upstream && finding.known.name.empty();
  Tolerate(finding);
}

std::string KnownEntryFor(const Finding& finding) {
  const Cause& cause = finding.cause;
  const oracles::Evidence& evidence = finding.evidence;
  Json entry = {{"title", finding.Title()}, {"stage", NameOf(finding.stage)}};
  if (finding.stage == protocol::Stage::kBackend || finding.stage == protocol::Stage::kSplit)
    entry["backend"] = evidence.site.backend;
  // Its first words, up to the first that is this program's own.
  const std::string message = evidence.IsError() ? evidence.compiled : "";
  const std::string common = WithoutNames(message).substr(0, 120);
  const std::string error(message.begin(), std::ranges::mismatch(message, common).in1);
  const bool is_told_by_error = cause.basis == Cause::Basis::kSymptom && error.size() > 40;
  Words needs = cause.needs.empty() ? cause.mentions : cause.needs;
  needs.insert(cause.situation.begin(), cause.situation.end());
  // One wrong operator has many symptoms.
  if (evidence.IsError() || cause.basis != Cause::Basis::kNode) entry["symptom"] = evidence.title;
  if (is_told_by_error) entry["error"] = error;
  entry["needs"] = needs;
  return fmt::format("[bugs.bug_{}]\n{}", finding.id, TomlOf(entry));
}

}  // namespace branchsmith::triage
