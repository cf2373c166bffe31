// A fuzzing campaign's shared state: each cause is triaged once and counted after that.
// Thread-safe, with a worker per thread.
#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <set>
#include <shared_mutex>
#include <string>
#include <unordered_set>

#include "harness/fuzz/batch.h"
#include "harness/fuzz/damping.h"
#include "harness/fuzz/journal.h"
#include "harness/fuzz/program_triage.h"
#include "harness/triage/findings/known.h"

namespace branchsmith::fuzz {

// Which queued differences triage may take, from the narrowest choice to the widest.
enum class TriageScope : std::uint8_t {
  kNone,
  kUrgent,       // the backend's own differences that no finding could explain
  kCouldFail,    // also, until some finding fails the run, any that could fail it
  kNotUpstream,  // all but those that also show without the backend
  kAll,
};

struct Judged {
  Prepared prepared;
  triage::Trial trial;
};

class Campaign {
 public:
  Campaign(FuzzSettings settings, Plan plan, const triage::KnownList& known,
           std::function<void(const triage::Finding&)> on_finding);

  [[nodiscard]] const FuzzSettings& settings() const { return settings_; }
  // Once, before all else. Returns how many programs it takes over from an interrupted run.
  std::size_t Begin(const pool::Facts& facts);
  // Runs the stored findings and the scripts of the project's list again, shared among the jobs.
  void Recheck(pool::Worker& worker);
  std::uint64_t NextIndex();

  // Runs and judges one program, and queues it for Triage if it differs. `coverage` is as in
  // triage::TrialSettings.
  triage::Trial Run(const Prepared& prepared, const std::string& coverage, pool::Worker& worker);
  // The two halves of Run. Programs that are taken together are stored together.
  Judged Judge(Prepared prepared, const std::string& coverage, pool::Worker& worker);
  void Take(std::vector<Judged> all, pool::Worker& worker);
  // Those that a fault had stopped before the campaign began to step around it.
  void RunAgainBehindBroadFaults(pool::Worker& worker);
  // Triages the most urgent queued difference in `scope`, and others that can be reduced along with
  // it. False if there was none.
  bool Triage(pool::Worker& worker, TriageScope scope);
  // Saves the programs that are still queued. After an interruption, the next run tries them again.
  void End(bool is_finished);

  // Adds to the environment that is stored with the run.
  void Note(const std::string& fact, std::string value);
  // These two are for a sweep.
  void PlanCells(triage::Cells cells);
  void NoteMoreToDo();

  // Whether some finding fails the run.
  [[nodiscard]] bool Fails() const;
  // Those that new programs are to run with.
  [[nodiscard]] protocol::Patches Neutralisers() const;
  // As Policy::damping.
  [[nodiscard]] std::map<std::string, int, std::less<>> Damped() const;
  // "120 programs, 310 graphs, 2 findings"
  [[nodiscard]] std::string Tally() const;
  [[nodiscard]] triage::Results Results() const;

 private:
  // Beyond this, triage is not keeping up.
  static constexpr std::size_t kLongestQueue = 200;

  struct Queued {
    store::Program record;
    Suspect suspect;
    double risk = 0;  // that it was expected to have. A surprise is more likely to be a new bug.
    bool is_in_triage = false;
    std::string clause;  // of a contract that would allow it
    bool has_run_again = false;
    bool is_broad = false;
  };
  enum class Breadth : std::uint8_t { kBeingTried, kNarrow, kBroad };
  struct Found {
    store::Entry entry;
    bool is_stored = false;              // from an earlier run, and still to be rechecked
    int repeats = 0;                     // in this run
    std::set<triage::Words> situations;  // of the dense programs that were reduced to it
    std::set<fs::path> cells;            // the programs that this run has kept for them

    // One operator has other code for integers, for gradients and for NaN, and other bugs there.
    [[nodiscard]] bool MayExplain(const triage::Cause& unreduced) const;
  };

  // These expect the lock to be held.
  [[nodiscard]] bool HasFailing() const;
  [[nodiscard]] bool CanBeTaken(const Queued& queued, bool must_join) const;
  [[nodiscard]] bool IsOwn(const Suspect& suspect) const;
  [[nodiscard]] bool LooksNew(const Queued& queued) const;
  [[nodiscard]] int DullnessOf(const Queued& queued) const;
  std::list<Queued>::iterator NextToTriage(TriageScope scope, bool must_join);
  Found* SameAs(const triage::Finding& finding);
  void CountTo(Found& found, const Queued& queued);
  void SaveUnconfirmed(Queued& queued, const std::string& note);
  void Record(store::Program record);
  void SkipTriage(Queued& queued);
  bool CountIfSwept(const Queued& queued);
  void StepAround(const std::string& clause);
  [[nodiscard]] bool IsHeldUp(const Queued& queued) const;

  void Take(const Prepared& prepared, triage::Trial& trial, Runner& runner);
  [[nodiscard]] std::string ClauseOf(const oracles::Evidence& evidence, protocol::Stage stage,
                                     bool has_large_integers) const;
  void TriageIfBroad(std::list<Queued>::iterator queued, pool::Worker& worker);
  void StepAroundStored(pool::Worker& worker);
  bool RunFromBacklog(pool::Worker& worker);
  struct Stored {
    const store::Entry* entry = nullptr;
    bool is_current = false;  // its program still gives the compiled result that it quotes
  };
  // Gives it an id that no other bug has had. Returns the stored entry if it is that bug.
  Stored SettleId(triage::Finding& finding, pool::Worker& worker);
  bool RecheckOne(pool::Worker& worker);
  void TriageOne(Queued& queued, ProgramTriage& program_triage, bool has_time);
  bool IsKnownByExperiment(Queued& queued, ProgramTriage& program_triage);
  bool IsCounted(triage::Finding& finding, const Queued& queued);
  bool IsRepeat(Queued& queued, ProgramTriage& program_triage, bool has_time);
  void Publish(triage::Finding finding, ProgramTriage& program_triage, Queued& queued,
               const Stopwatch& since);

  mutable std::mutex mutex_;
  std::shared_mutex rechecks_;
  Journal journal_;
  FuzzSettings settings_;
  const triage::KnownList& known_;
  std::function<void(const triage::Finding&)> on_finding_;
  std::string torch_;
  std::map<std::uint64_t, triage::Case> cases_;
  int graphs_ = 0;
  std::unordered_set<std::uint32_t> lines_;
  Damping damping_;
  Experiments experiments_;
  std::list<Queued> queue_;
  std::list<Found> found_;
  std::map<std::string, int> times_blamed_;  // by operator
  std::vector<store::Program> backlog_;
  std::map<std::string, Breadth> breadths_;  // by clause
  std::once_flag has_neutralisers_;
  std::once_flag has_stepped_around_stored_;
  std::vector<const triage::KnownBug*> unchecked_bugs_;
  std::vector<triage::Recognition> fixed_;
  std::size_t skipped_ = 0;
  bool is_unfinished_ = false;
};

}  // namespace branchsmith::fuzz
