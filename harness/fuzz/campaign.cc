#include "harness/fuzz/campaign.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "generators/ir/encoding.h"
#include "generators/strings.h"
#include "harness/failed_writes.h"
#include "harness/fuzz/clauses.h"
#include "harness/fuzz/dense_cause.h"
#include "harness/fuzz/presentation.h"
#include "harness/limits.h"
#include "harness/report/text.h"
#include "harness/triage/cause/stages.h"

namespace branchsmith::fuzz {
namespace {

using triage::Case;
using triage::Cause;
using triage::Finding;
using triage::Trial;

// Only one program in this many is run twice to check that capture repeats, which doubles its cost.
constexpr std::uint64_t kProgramsPerSecondRun = 64;
// Programs that are not dense keep their order.
constexpr double kRiskOfOthers = 0.05;
constexpr std::uint64_t kFirstBacklogIndex = std::uint64_t{1} << 40U;
constexpr const char* kSkippedNote = "triage had no time for it";

// In a dense program it is an operator or a setting that goes wrong, and no construct.
std::set<std::string> DampedIn(const generators::Program& program) {
  std::set<std::string> names = program.settings;
  for (const generators::Statement& statement : program.statements) {
    for (const std::string& name : CalledIn(statement.text, program.variables))
      names.insert(name + "()");
  }
  return names;
}

Trial TrialOf(const Prepared& prepared, const std::string& coverage,
              const protocol::Pipeline& pipeline, Runner& runner) {
  triage::TrialSettings request = runner.Write(prepared.program, pipeline);
  request.coverage = coverage;
  Trial trial = runner.trials().Run(request);
  trial.compiled.lines.insert(trial.compiled.lines.end(), prepared.lowered.lines.begin(),
                              prepared.lowered.lines.end());
  // The runs that follow are about other backends and other programs.
  trial.settings.coverage.clear();
  return trial;
}

std::string PathOf(const Prepared& prepared, std::uint64_t seed) {
  const triage::Swept& swept = prepared.swept;
  if (!swept.name.empty())
    return fmt::format("{}_{}_{}_{}.py", swept.name, swept.dtype, swept.form,
                       triage::IdOf(fmt::format("{} {}", swept.backend, prepared.index)));
  if (prepared.key.empty()) return FileNameOf(seed, prepared.index);
  const std::vector<std::string_view> parts = generators::Split(prepared.key, '/');
  return FileNameOf(std::strtoull(std::string(parts.at(1)).c_str(), nullptr, 10),
                    std::strtoull(std::string(parts.at(2)).c_str(), nullptr, 10));
}

}  // namespace

Campaign::Campaign(FuzzSettings settings, Plan plan, const triage::KnownList& known,
                   std::function<void(const Finding&)> on_finding)
    : journal_(std::move(plan)),
      settings_(std::move(settings)),
      known_(known),
      on_finding_(std::move(on_finding)) {
  settings_.seed = journal_.run().seed;
}

std::size_t Campaign::Begin(const pool::Facts& facts) {
  const std::scoped_lock lock(mutex_);
  journal_.Begin(facts);
  torch_ = facts.at("torch");
  backlog_ = journal_.TakeBacklog();
  for (store::Entry entry : journal_.findings()) {
    if (entry.is_fixed) continue;
    known_.JudgeFuzzed(entry.finding, torch_);
    entry.finding.is_from_earlier_run = true;
    found_.push_back({.entry = std::move(entry), .is_stored = true});
  }
  for (const triage::KnownBug& bug : known_.bugs()) {
    const bool applies = bug.IsFoundWith(settings_.pipeline);
    if (bug.is_own && !bug.script.empty() && applies && known_.IsExpected(bug, torch_))
      unchecked_bugs_.push_back(&bug);
  }
  return journal_.inherited().size();
}

void Campaign::Recheck(pool::Worker& worker) {
  if (settings_.triages) {
    // Each worker prepares them for its children.
    const triage::Bugs bugs =
        NeutralisableBugs(known_, settings_.pipeline, protocol::Stage::kUnlocated, worker);
    std::call_once(has_neutralisers_, [&] { experiments_.bugs = bugs; });
  }
  for (const std::shared_lock under_way(rechecks_); RecheckOne(worker);) {
  }
  // A new difference must not be counted to a finding that is about to turn out fixed.
  const std::unique_lock all_done(rechecks_);
  std::call_once(has_stepped_around_stored_, [&] { StepAroundStored(worker); });
}

bool Campaign::RecheckOne(pool::Worker& worker) {
  std::unique_lock lock(mutex_);
  if (const auto stored = std::ranges::find_if(found_, &Found::is_stored); stored != found_.end()) {
    stored->is_stored = false;
    const store::Entry entry = stored->entry;
    lock.unlock();
    const bool is_fixed = FateOf(entry, settings_, worker) == Fate::kFixed;
    lock.lock();
    if (!is_fixed && entry.torch == torch_) return true;
    stored->entry.is_fixed = is_fixed;
    stored->entry.torch = torch_;
    journal_.Add(stored->entry);
    return true;
  }
  if (unchecked_bugs_.empty()) return false;
  const triage::KnownBug& bug = *unchecked_bugs_.back();
  unchecked_bugs_.pop_back();
  lock.unlock();
  const Trial trial = triage::Trials(worker).Run(
      {{.script = bug.script,
        .pipeline = protocol::Pipeline::Parse(bug.IsOfABackend() ? bug.backend : ""),
        .timeout = kScriptTimeout}});
  lock.lock();
  if (trial.Agrees()) fixed_.push_back({bug.name, bug.title, bug.link});
  return true;
}

std::uint64_t Campaign::NextIndex() {
  const std::scoped_lock lock(mutex_);
  return journal_.NextIndex();
}

Trial Campaign::Run(const Prepared& prepared, const std::string& coverage, pool::Worker& worker) {
  Judged judged = Judge(prepared, coverage, worker);
  Runner runner(settings_, worker);
  Take(judged.prepared, judged.trial, runner);
  return std::move(judged.trial);
}

Judged Campaign::Judge(Prepared prepared, const std::string& coverage, pool::Worker& worker) {
  // The contract grows during a campaign.
  prepared.program = WithinContract(std::move(prepared.program), settings_.pipeline);
  Runner runner(settings_, worker, prepared.patches);
  Trial trial = TrialOf(prepared, coverage, settings_.pipeline, runner);
  return {std::move(prepared), std::move(trial)};
}

void Campaign::Take(std::vector<Judged> all, pool::Worker& worker) {
  // Those that differ take time, and until they are stored a later run takes the turn again.
  std::ranges::stable_partition(all,
                                [](auto& each) { return !each.trial.judgement.findings.empty(); });
  for (auto& [prepared, trial] : all) {
    Runner runner(settings_, worker);
    runner.Write(prepared.program, settings_.pipeline);
    Take(prepared, trial, runner);
  }
}

bool Campaign::RunFromBacklog(pool::Worker& worker) {
  std::unique_lock lock(mutex_);
  if (backlog_.empty()) return false;
  const store::Program stored = std::move(backlog_.back());
  backlog_.pop_back();
  // Its own index may be that of another program in this run.
  const std::uint64_t index = kFirstBacklogIndex + backlog_.size();
  lock.unlock();
  try {
    Run({.program = generators::Decode(stored.waiting), .index = index, .key = stored.key}, "",
        worker);
  } catch (const generators::DecodeError&) {  // NOLINT(bugprone-empty-catch)
    // It stays in the campaign as a difference that has not been examined.
  }
  return true;
}

void Campaign::Take(const Prepared& prepared, Trial& trial, Runner& runner) {
  const generators::Program& program = prepared.program;
  const std::uint64_t index = prepared.index;
  pool::Worker& worker = runner.trials().worker();
  std::vector<oracles::Evidence>& findings = trial.judgement.findings;
  std::vector<triage::StageRun> stages;
  if (!findings.empty()) {
    // Its stage sets its priority in triage, and the warm child finds that cheaply.
    if (settings_.triages || settings_.pipeline.IsExact()) stages = Locate(runner.trials(), trial);
  } else if ((index + 1) % kProgramsPerSecondRun == 0 && program.subject.empty() &&
             trial.Passes(-1)) {
    if (const auto unsteady = CapturesUnsteadily(runner.trials(), trial)) {
      findings = {*unsteady};
      stages = {{protocol::Stage::kCapture, settings_.pipeline.text, true}};
    }
  }
  // It is reduced without the backend, where another difference may come first.
  if (program.IsDense() && program.subject.empty() && IsUpstream(stages) &&
      !EarliestOf(stages).found.empty())
    findings = EarliestOf(stages).found;
  const generators::Program suspect =
      program.IsDense() && !findings.empty() ? FailureOf(program, findings.front()).slice : program;
  Cause cause;
  if (!findings.empty()) {
    const triage::Observation seen{findings.front(),
                                   stages.empty() ? protocol::Stage::kUnlocated : StageOf(stages),
                                   trial.compiled.frames, WordsOf(suspect, worker)};
    cause = program.IsDense() ? DenseCause(suspect, seen) : triage::UnreducedCause(seen);
  }

  const std::set<std::string> constructs = ConstructsIn(program);
  store::Program record{.index = index, .judged = trial.Summary(), .key = prepared.key};
  record.judged.path = PathOf(prepared, settings_.seed);
  record.judged.swept = prepared.swept;
  record.judged.swept.is_upstream = !prepared.swept.name.empty() && IsUpstream(stages);
  if (!prepared.swept.name.empty()) record.judged.backend_work.offered.clear();
  record.judged.constructs.assign(constructs.begin(), constructs.end());
  std::unique_lock lock(mutex_);
  record.at = journal_.Now();
  for (const std::uint32_t line : trial.compiled.lines) {
    if (lines_.insert(line).second) record.lines.push_back(line);
  }
  graphs_ += record.judged.graphs;
  const double risk = program.IsDense() ? damping_.RiskOf(DampedIn(suspect)) : kRiskOfOthers;
  damping_.Record(program.IsDense() ? DampedIn(suspect) : constructs, !findings.empty());
  cases_[index] = record.judged;
  if (findings.empty()) return Record(std::move(record));
  const auto place = queue_.insert(
      std::ranges::find_if(queue_, [&](const Queued& each) { return each.risk > risk; }),
      Queued{.record = record,
             .suspect = {program, trial, stages, cause},
             .risk = risk,
             .clause = ClauseOf(findings.front(), cause.stage, HasLargeIntegers(suspect)),
             .has_run_again = prepared.is_run_again});
  Queued& added = *place;
  if (!IsHeldUp(added) && CountIfSwept(added)) return static_cast<void>(queue_.erase(place));
  if (!prepared.swept.name.empty()) {
    // The other programs of its turn are stored, and must not make the turn look done.
    record.judged.is_cut_short = true;
    journal_.Add(record);
  }
  if (!added.clause.empty() && breadths_.try_emplace(added.clause, Breadth::kBeingTried).second) {
    added.is_in_triage = true;
    lock.unlock();
    return TriageIfBroad(place, worker);
  }
  const auto may_explain = [&](const Found& each) { return each.MayExplain(cause); };
  const bool can_be_left =
      !IsOwn(added.suspect) || (HasFailing() && std::ranges::any_of(found_, may_explain));
  if (queue_.size() > kLongestQueue && can_be_left) {
    added.record.judged.notes.emplace_back(kSkippedNote);
    SkipTriage(added);
    queue_.erase(place);
  }
}

void Campaign::Record(store::Program record) {
  cases_[record.index] = record.judged;
  journal_.Add(std::move(record));
}

void Campaign::SkipTriage(Queued& queued) {
  ++skipped_;
  queued.record.judged.is_cut_short = !IsUpstream(queued.suspect.stages);
  const bool is_swept = !queued.suspect.program.subject.empty();
  if (queued.record.judged.is_cut_short && is_swept) journal_.NoteMoreToDo();
  if (queued.record.judged.is_cut_short && !is_swept)
    queued.record.waiting = Encode(queued.suspect.program);
  Record(queued.record);
}

void Campaign::SaveUnconfirmed(Queued& queued, const std::string& note) {
  const fs::path file = settings_.out / "unconfirmed" / queued.record.judged.path;
  const bool is_written =
      TryWriting([&] { WriteFile(file, settings_.SourceOf(queued.suspect.program)); });
  queued.record.judged.notes.push_back(
      note + (note.empty() ? "" : "; ") +
      (is_written ? "the program is " + Displayed(file) : "the program could not be written"));
}

void Campaign::End(bool is_finished) {
  const std::scoped_lock lock(mutex_);
  for (Queued& each : std::exchange(queue_, {})) {
    const bool is_skipped = is_finished || IsUpstream(each.suspect.stages);
    SaveUnconfirmed(each, is_skipped ? kSkippedNote : "");
    if (is_skipped) {
      SkipTriage(each);
      continue;
    }
    Case& judged = cases_[each.record.index] = each.record.judged;
    judged.verdict = triage::Verdict::kInconclusive;
    judged.why = "the campaign ended before this was confirmed: " + each.suspect.evidence().title;
    is_unfinished_ = true;
  }
  journal_.End(is_finished);
}

void Campaign::PlanCells(triage::Cells cells) {
  const std::scoped_lock lock(mutex_);
  journal_.PlanCells(std::move(cells));
}

void Campaign::Note(const std::string& fact, std::string value) {
  const std::scoped_lock lock(mutex_);
  journal_.Note(fact, std::move(value));
}

void Campaign::NoteMoreToDo() {
  const std::scoped_lock lock(mutex_);
  journal_.NoteMoreToDo();
}

bool Campaign::Fails() const {
  const std::scoped_lock lock(mutex_);
  return HasFailing();
}

protocol::Patches Campaign::Neutralisers() const {
  const std::scoped_lock lock(mutex_);
  triage::Bugs met = settings_.neutralises_known ? experiments_.bugs : triage::Bugs();
  std::erase_if(met, [&](const triage::KnownBug* bug) {
    return std::ranges::none_of(found_, [&](const Found& each) {
      const triage::Recognition& known = each.entry.finding.known;
      return !each.entry.is_fixed && known.is_certain && known.name == bug->name;
    });
  });
  return triage::PatchesOf(met);
}

std::map<std::string, int, std::less<>> Campaign::Damped() const {
  const std::scoped_lock lock(mutex_);
  return damping_.Percentages();
}

std::string Campaign::Tally() const {
  const std::scoped_lock lock(mutex_);
  const auto open = std::ranges::count_if(found_, [](auto& each) { return !each.entry.is_fixed; });
  return fmt::format("{}, {}, {}", report::Counted(cases_.size(), "program"),
                     report::Counted(graphs_, "graph"), report::Counted(open, "finding"));
}

triage::Results Campaign::Results() const {
  const std::scoped_lock lock(mutex_);
  triage::Results results{.is_campaign = true,
                          .is_unfinished = is_unfinished_,
                          .cases = journal_.inherited(),
                          .fixed = fixed_,
                          .counts = {{"compiler_lines", lines_.size()},
                                     {"campaign_programs", journal_.earlier_programs() +
                                                               cases_.size() + backlog_.size()},
                                     {"unexamined", skipped_ + backlog_.size()}},
                          .has_more_to_do = journal_.run().has_more_to_do};
  if (!journal_.run().cells.empty())
    results.planned[settings_.pipeline.text] = journal_.run().cells;
  for (const auto& [index, judged] : cases_) results.cases.push_back(judged);
  std::ranges::stable_sort(results.cases, {}, &Case::path);
  for (const Found& each : found_) {
    const Finding& finding = each.entry.finding;
    if (each.entry.is_fixed) results.fixed.push_back({finding.id, finding.Title()});
    if (!each.entry.is_fixed) results.findings.push_back(Unpack(each.entry, settings_.out));
  }
  return results;
}

}  // namespace branchsmith::fuzz
