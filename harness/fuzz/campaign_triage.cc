// The part of Campaign that picks the next queued difference and decides if it is new or a repeat.
#include <algorithm>
#include <bit>
#include <deque>
#include <utility>

#include "harness/failed_writes.h"
#include "harness/fuzz/campaign.h"
#include "harness/triage/cause/stages.h"
#include "harness/triage/findings/table.h"

namespace branchsmith::fuzz {

using triage::Case;
using triage::Cause;
using triage::Finding;

namespace {

constexpr std::size_t kLargestGroup = 8;
constexpr int kDullnessOfMildOnes = 2;

// Reducing such a program takes hardly longer than to ask whether it is a repeat, and tells two
// bugs of one operator apart.
bool IsAlwaysReduced(const Suspect& suspect) { return suspect.cause.basis == Cause::Basis::kGraph; }

// Dense programs differ more often than triage can follow. Wrong values from finite inputs come
// first.
bool Hurts(const Suspect& suspect, const protocol::Target& target) {
  const oracles::Symptom kind = suspect.evidence().symptom;
  return !(suspect.program.IsDense() || target.builds_kernels) || kind == oracles::Symptom::kDies ||
         (kind == oracles::Symptom::kValue && !suspect.cause.situation.contains("special values"));
}

}  // namespace

bool Campaign::Found::MayExplain(const Cause& unreduced) const {
  const Cause& cause = entry.finding.cause;
  return cause.MayExplain(unreduced) &&
         (cause.basis != Cause::Basis::kGraph || cause.situation == unreduced.situation ||
          situations.contains(unreduced.situation));
}

bool Campaign::HasFailing() const {
  return std::ranges::any_of(
      found_, [](const Found& each) { return each.entry.finding.fails && !each.entry.is_fixed; });
}

bool Campaign::CanBeTaken(const Queued& queued, bool must_join) const {
  const auto is_ahead = [&](const Queued& other) {
    return other.is_in_triage && other.suspect.cause.MayExplain(queued.suspect.cause);
  };
  return !queued.is_in_triage && !IsHeldUp(queued) &&
         (!must_join ||
          (IsAlwaysReduced(queued.suspect) && std::ranges::none_of(queue_, is_ahead)));
}

// Inductor's decompositions and gradients are wrong before its kernels are. They fail nothing, and
// so wait until something does.
bool Campaign::IsOwn(const Suspect& suspect) const {
  return !IsUpstream(suspect.stages) ||
         (settings_.pipeline.target.builds_kernels &&
          suspect.cause.stage == protocol::Stage::kAten && HasFailing());
}

bool Campaign::LooksNew(const Queued& queued) const {
  return std::ranges::none_of(found_, [&](const Found& found) {
    return !found.entry.is_fixed && found.MayExplain(queued.suspect.cause);
  });
}

// A broad fault gives many causes around the same few operators, which must not crowd out the rest.
int Campaign::DullnessOf(const Queued& queued) const {
  int most = 0;
  for (const std::string& word : queued.suspect.cause.needs) {
    if (const auto times = times_blamed_.find(word); times != times_blamed_.end())
      most = std::max(most, times->second);
  }
  return most + (Hurts(queued.suspect, settings_.pipeline.target) ? 0 : kDullnessOfMildOnes);
}

std::list<Campaign::Queued>::iterator Campaign::NextToTriage(TriageScope scope, bool must_join) {
  const protocol::Target& target = settings_.pipeline.target;
  const auto next = [&](bool must_be_new, bool must_be_own, bool must_hurt = false) {
    auto best = queue_.end();
    int least_dullness = 0;
    for (auto each = queue_.begin(); each != queue_.end(); ++each) {
      const Suspect& suspect = each->suspect;
      if ((must_be_own && !IsOwn(suspect)) || (must_hurt && !Hurts(suspect, target)) ||
          !CanBeTaken(*each, must_join) || (must_be_new && !LooksNew(*each)))
        continue;
      if (!target.builds_kernels) return each;
      const int dullness = DullnessOf(*each);
      if (best != queue_.end() && dullness >= least_dullness) continue;
      best = each;
      least_dullness = dullness;
    }
    return best;
  };
  const bool has_backend = !settings_.pipeline.IsExact();
  const bool is_decisive =
      !HasFailing() && (scope == TriageScope::kCouldFail || queue_.size() > kLongestQueue);
  const bool takes_all_own = is_decisive || scope >= TriageScope::kNotUpstream;
  auto chosen = has_backend || takes_all_own
                    ? next(true, true, /*must_hurt=*/!target.builds_kernels)
                    : queue_.end();
  if (chosen == queue_.end() && takes_all_own) chosen = next(true, true);
  if (chosen == queue_.end() && takes_all_own) chosen = next(false, true);
  if (scope != TriageScope::kAll) return chosen;
  if (chosen == queue_.end()) chosen = next(true, false);
  return chosen == queue_.end() ? next(false, false) : chosen;
}

bool Campaign::Triage(pool::Worker& worker, TriageScope scope) {
  if (scope == TriageScope::kNone) return false;
  std::unique_lock lock(mutex_);
  std::erase_if(queue_, [&](const Queued& each) {
    return !each.is_in_triage && !IsHeldUp(each) && CountIfSwept(each);
  });
  const std::size_t most = settings_.pipeline.target.builds_kernels ? kLargestGroup : 1;
  std::vector<std::list<Queued>::iterator> group;
  do {
    const auto chosen = NextToTriage(scope, /*must_join=*/!group.empty());
    if (chosen == queue_.end()) break;
    // It stays in the list meanwhile, in case the campaign is interrupted.
    chosen->is_in_triage = true;
    group.push_back(chosen);
  } while (group.size() < most && IsAlwaysReduced(group.front()->suspect));
  lock.unlock();
  if (group.empty()) return scope >= TriageScope::kNotUpstream && RunFromBacklog(worker);

  std::deque<ProgramTriage> triages;
  std::vector<ProgramTriage*> together;
  for (const auto& each : group) {
    triages.emplace_back(settings_, experiments_, worker, each->suspect);
    if (IsAlwaysReduced(each->suspect)) together.push_back(&triages.back());
  }
  ProgramTriage::ReduceTogether(together);
  for (std::size_t i = 0; i < group.size(); ++i) {
    TriageOne(*group[i], triages[i], scope >= TriageScope::kNotUpstream);
    const std::scoped_lock erasing(mutex_);
    queue_.erase(group[i]);
  }
  return true;
}

// A sweep's program has one operator, so reducing it could only lead to the same cause.
bool Campaign::CountIfSwept(const Queued& queued) {
  const Cause& cause = queued.suspect.cause;
  if (queued.suspect.program.subject.empty()) return false;
  const auto same = std::ranges::find_if(found_, [&](const Found& each) {
    const Cause& known = each.entry.finding.cause;
    return !each.entry.is_fixed && (known.IsSameAs(cause) || each.MayExplain(cause));
  });
  if (same != found_.end()) CountTo(*same, queued);
  return same != found_.end();
}

bool Campaign::IsRepeat(Queued& queued, ProgramTriage& program_triage, bool has_time) {
  if (IsAlwaysReduced(queued.suspect)) return false;
  std::unique_lock lock(mutex_);
  const Finding seen{.evidence = queued.suspect.evidence(),
                     .stage = queued.suspect.cause.stage,
                     .cause = queued.suspect.cause};
  for (Found& found : found_) {
    const Cause cause = found.entry.finding.cause;
    if (found.entry.is_fixed || !cause.MayExplain(seen.cause)) continue;
    // Only its neutraliser can tell.
    if (const auto* its = known_.Named(found.entry.finding.known.name);
        its != nullptr && found.entry.finding.known.is_certain && !its->neutraliser.empty())
      continue;
    // A known bug fails nothing, so its repeats have to fit its signature.
    const Finding& first = found.entry.finding;
    const triage::KnownBug* const bug = known_.Recognise(first, torch_);
    Finding alike = seen;
    const bool has_symptom = seen.cause.symptom == cause.symptom;
    // A missing guard gets its title only on confirmation, so borrow the confirmed finding's title.
    if (has_symptom) alike.evidence.title = first.evidence.title;
    if (bug != nullptr ? !bug->Describes(alike) : !first.known.name.empty() && !has_symptom)
      continue;
    lock.unlock();
    const bool is_explained =
        program_triage.IsExplainedBy(cause, bug != nullptr && !bug->IsToldByItsError());
    lock.lock();
    if (!is_explained) continue;
    // One feature can have several bugs, so its 1st, 2nd, 4th, 8th... repeat is still reduced.
    const bool is_sampled = std::has_single_bit(static_cast<unsigned>(++found.repeats));
    if (has_time && is_sampled && cause.basis == Cause::Basis::kFeatures) return false;
    CountTo(found, queued);
    return true;
  }
  return false;
}

Campaign::Found* Campaign::SameAs(const Finding& finding) {
  const auto same = std::ranges::find_if(found_, [&](const Found& each) {
    const Finding& other = each.entry.finding;
    if (each.entry.is_fixed || other.known.name != finding.known.name) return false;
    return !other.known.name.empty() || other.id == finding.id ||
           other.cause.IsSameAs(finding.cause);
  });
  return same == found_.end() ? nullptr : &*same;
}

void Campaign::CountTo(Found& found, const Queued& queued) {
  found.situations.insert(queued.suspect.cause.situation);
  for (const std::string& word : found.entry.finding.cause.needs) ++times_blamed_[word];
  store::Program record = queued.record;
  ++found.entry.finding.programs;
  record.finding = record.judged.finding = found.entry.finding.id;
  // The reproducer is of one dtype, and the operator may be wrong for another reason in this one.
  const triage::Swept& swept = record.judged.swept;
  if (!swept.name.empty() && found.cells.insert(ProgramOfCell(swept)).second) {
    record.source = settings_.SourceOf(queued.suspect.program);
    WriteProgramOfCell(record, settings_.out);
  }
  Record(std::move(record));
}

bool Campaign::IsCounted(Finding& finding, const Queued& queued) {
  known_.JudgeFuzzed(finding, torch_);
  const std::scoped_lock lock(mutex_);
  Found* const same = SameAs(finding);
  if (same != nullptr) CountTo(*same, queued);
  return same != nullptr;
}

bool Campaign::IsKnownByExperiment(Queued& queued, ProgramTriage& program_triage) {
  const Stopwatch stopwatch;
  auto [bug, rest] = program_triage.FindKnownCause();
  if (bug == nullptr) return false;
  if (Finding seen = program_triage.AsKnown(*bug); !IsCounted(seen, queued)) {
    std::optional<Finding> confirmed = program_triage.Confirm();
    if (!confirmed) return false;
    if (!IsCounted(*confirmed, queued))
      Publish(*std::move(confirmed), program_triage, queued, stopwatch);
  }
  if (rest.judgement.findings.empty()) return true;
  // Another difference remains, and takes its own turn.
  Runner runner(settings_, program_triage.worker(), rest.settings.run.patches);
  rest = runner.trials().Run(runner.Write(queued.suspect.program, settings_.pipeline));
  rest.graphs = 0;
  if (!rest.judgement.findings.empty())
    Take(
        {.program = queued.suspect.program, .index = queued.record.index, .key = queued.record.key},
        rest, runner);
  return true;
}

void Campaign::TriageOne(Queued& queued, ProgramTriage& program_triage, bool has_time) {
  const Stopwatch stopwatch;
  const double spent_together = program_triage.reducing_seconds();
  if (IsKnownByExperiment(queued, program_triage) || IsRepeat(queued, program_triage, has_time))
    return;
  const auto is_counted = [&](Finding& finding) { return IsCounted(finding, queued); };
  Finding reduced = program_triage.Reduce();
  // A signature only nominates, but the repeat of a new finding needs no experiment.
  if (known_.Recognise(reduced, torch_) == nullptr && is_counted(reduced)) return;
  program_triage.Examine(reduced);
  if (is_counted(reduced)) return;
  if (std::optional<Finding> finding = program_triage.Confirm()) {
    if (is_counted(*finding)) return;
    // Simplify further before calling it new: it may be an earlier finding or a known bug.
    const auto concludes_after = [&](bool (ProgramTriage::*simplify)()) {
      ProgramTriage further = program_triage;
      std::optional<Finding> plainer = (further.*simplify)() ? further.Confirm() : std::nullopt;
      if (!plainer || !plainer->cause.is_minimal) return false;
      if (!is_counted(*plainer)) Publish(*std::move(plainer), further, queued, stopwatch);
      return true;
    };
    finding->seconds = spent_together;
    if (finding->known.name.empty() && concludes_after(&ProgramTriage::ExposeValue)) return;
    if (!finding->could_be.empty() && concludes_after(&ProgramTriage::ReduceFurther)) return;
    Publish(*std::move(finding), program_triage, queued, stopwatch);
    return;
  }
  Case summary = program_triage.trial().Summary();
  summary.path = queued.record.judged.path;
  summary.swept = queued.record.judged.swept;
  summary.swept.is_upstream = false;
  summary.constructs = queued.record.judged.constructs;
  queued.record.judged = std::move(summary);
  const std::scoped_lock lock(mutex_);
  if (queued.record.judged.verdict != triage::Verdict::kAgree) SaveUnconfirmed(queued, "");
  Record(queued.record);
}

Campaign::Stored Campaign::SettleId(Finding& finding, pool::Worker& worker) {
  // A shipped bug keeps its id whichever of its forms a campaign meets first.
  const triage::KnownBug* const bug = known_.Recognise(finding, torch_);
  if (bug != nullptr && !bug->is_own) finding.id = triage::IdOf(bug->name);
  std::unique_lock lock(mutex_);
  // One cause can be known with one symptom and new with another, and the two need different ids.
  const auto has_its_id = [&](const Found& each) {
    return each.entry.finding.id == finding.id &&
           each.entry.finding.known.name != finding.known.name;
  };
  if (std::ranges::any_of(found_, has_its_id))
    finding.id = triage::IdOf(finding.id + finding.cause.symptom);
  lock.unlock();
  // If the program that had this id agrees now, this is another bug.
  while (const store::Entry* const stored = journal_.StoredWithId(finding.id)) {
    if (const Fate fate = FateOf(*stored, settings_, worker); fate != Fate::kFixed)
      return {stored, fate == Fate::kSame};
    finding.id = triage::IdOf(finding.id + " again");
  }
  return {};
}

void Campaign::Publish(Finding finding, ProgramTriage& program_triage, Queued& queued,
                       const Stopwatch& since) {
  const auto [stored, is_current] = SettleId(finding, program_triage.worker());
  if (queued.is_broad)
    finding.Remark("it shows in most programs, so the rest of the run steps around it");
  store::Entry entry{.search = journal_.run().search, .torch = torch_};
  if (is_current) {
    entry.files = stored->files;
    known_.JudgeFuzzed(entry.finding = stored->finding, torch_);
  } else {
    entry.files = program_triage.Document(finding);
    finding.seconds += since.Seconds();
    entry.finding = std::move(finding);
  }
  entry.finding.programs = 0;

  const std::scoped_lock lock(mutex_);
  // Another job may have been quicker.
  if (Found* const same = SameAs(entry.finding)) return CountTo(*same, queued);
  entry.at = journal_.Now();
  journal_.Add(entry);
  if (stored != nullptr && !is_current && stored->search != entry.search) {
    // A report shows the earliest entry that has the id.
    store::Entry renewed = entry;
    renewed.search = stored->search;
    renewed.at = stored->at;
    journal_.Add(renewed);
  }
  // One that this run took for fixed may show in some runs only.
  auto place = std::ranges::find_if(found_, [&](const Found& each) {
    return each.entry.finding.id == entry.finding.id && each.entry.is_fixed;
  });
  if (place == found_.end()) place = found_.emplace(place);
  CountTo(*place = {entry}, queued);
  journal_.Flush();
  const bool is_written = is_current || TryWriting([&] { WriteFolder(entry, settings_.out); });
  on_finding_(is_written ? Unpack(entry, settings_.out) : WithoutFolder(entry));
}

}  // namespace branchsmith::fuzz
