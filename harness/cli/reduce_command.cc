#include <fmt/format.h>

#include "harness/cli/options.h"
#include "harness/clock.h"
#include "harness/error.h"
#include "harness/failed_writes.h"
#include "harness/records.h"
#include "harness/reduce/event_loop.h"
#include "harness/reduce/script.h"
#include "harness/report/console.h"
#include "harness/report/formats.h"
#include "harness/report/text.h"
#include "harness/scripts.h"
#include "harness/triage/cause/reduction.h"
#include "harness/triage/cause/stages.h"
#include "harness/triage/trial/confirm.h"
#include "harness/triage/trial/documented.h"

namespace branchsmith::cli {
namespace {

constexpr double kReduceSeconds = 1800;
// Starting a worker and checking a small script once takes some seconds.
constexpr double kLeastSeconds = 20;
constexpr double kClosingFactor = 2;

class Reducer {
 public:
  explicit Reducer(const Options& options) : options_(options), console_(options.json) {
    const fs::path named = options.paths.front();
    if (fs::is_directory(named)) throw Error("reduce takes one script, and not a folder");
    script_ = FindScripts({named}, {}).front().path;
    written_ = options.written.empty()
                   ? named.parent_path() / (named.stem().string() + "_reduced.py")
                   : fs::path(options.written);
    if (fs::is_directory(written_)) throw Error("--out names the smaller script, and not a folder");
    if (std::error_code absent; fs::equivalent(written_, script_, absent))
      throw Error("--out is the script itself, which would be lost");
  }

  int Run() && {
    pool::Facts facts;
    pool::InterruptAfter(std::max(seconds_, kLeastSeconds));
    try {
      pool::OnWorkers(1, SetupOf(options_), console_.Notifier(),
                      [&](pool::Worker& worker, const auto& /*should_stop*/) {
                        facts = worker.facts();
                        Reduce(worker);
                        facts = worker.facts();
                      });
    } catch (const Interrupted&) {
      if (stopwatch_.Seconds() < seconds_) throw;
      if (source_.empty()) throw Error("the time was up before the script had been checked");
      KeepUnconfirmed();
    }
    const int before = reduce::CountLines(source_);
    const int after = reduce::CountLines(finding_.source);
    const std::string done = is_written_ ? "wrote " + written_.string() : "not written";
    console_.Print(fmt::format("{}\n{}\n{}: {} lines, from {}\n", report::FindingText(finding_),
                               finding_.source, report::Printable(done), after, before));
    if (!options_.json) return 0;
    // The finding is what was asked for here, and fails nothing.
    Json json = report::JsonOf({.cases = {case_}, .findings = {finding_}, .environment = facts});
    json["reduced"] = {{"path", is_written_ ? Json(written_.string()) : Json()},
                       {"lines", after},
                       {"original_lines", before},
                       {"finding", json["findings"][0]}};
    json["findings"].clear();
    report::PrintJson(json);
    return 0;
  }

 private:
  void Reduce(pool::Worker& worker) {
    triage::Trials trials(worker);
    const triage::TrialSettings request{
        .run = {.script = script_,
                .arguments = options_.script_arguments,
                .pipeline = options_.pipeline,
                .timeout = options_.timeout.value_or(kScriptTimeout)},
        .is_as_shipped = true};
    const Stopwatch first_look;
    const auto [confirmed, shown] = Confirm(trials, trials.Run(request));
    if (shown.empty()) {
      const triage::Case summary = confirmed.Summary();
      throw Error(fmt::format("nothing to reduce: the verdict on {} is {}{}", Displayed(script_),
                              NameOf(summary.verdict),
                              summary.why.empty() ? "" : ": " + summary.why));
    }
    source_ = confirmed.eager.source;
    // Confirming the result takes about as long again, and finding its stage as well.
    const double left = seconds_ - stopwatch_.Seconds() - (kClosingFactor * first_look.Seconds());
    const oracles::Evidence& seen = confirmed.judgement.findings.front();
    finding_ = {.id = triage::IdOf(source_), .evidence = shown.front(), .script = written_};
    case_ = confirmed.Summary();
    case_.path = written_;
    console_.Notice("keeping this failure: " + shown.front().title);

    triage::ReductionGoal goal{.settings = triage::WithoutDocumented(confirmed),
                               .backend = seen.site.backend,
                               .is_same_failure = triage::HasSymptomOf(seen),
                               .seconds = left,
                               .may_act = true,
                               .on_step = [&](const std::string& source) { ShowStep(source); }};
    goal.settings.keeps_guards = false;
    const triage::Reduction reduction = triage::Reduce(source_, goal, trials);
    if (!reduction.is_complete && !reduction.steps.empty())
      console_.Notice("the time is up; reduce the result to go on");

    const std::string title = shown.front().title;
    const int kept = triage::LastThatHolds(std::ssize(reduction.steps), [&](int step) {
      reduction.files->Restore();
      return IsFlagged(reduction.steps[step].source, request, title, trials);
    });
    if (kept < 0) {
      throw Error(
          "the difference does not show once the script is spelled anew, without its "
          "comments and docstrings");
    }
    const auto smallest = reduce::Parse(finding_.source, worker);
    if (const std::string plain = smallest ? InEventLoop(*smallest) : ""; !plain.empty()) {
      reduction.files->Restore();
      if (!IsFlagged(plain, request, title, trials))
        console_.Notice(
            "the result awaits outside a function, so it runs only as a notebook's cell");
    }
    is_written_ = TryWriting([&] { WriteFile(written_, finding_.source); });
  }

  void KeepUnconfirmed() {
    console_.Notice("the time is up; reduce the result to go on");
    if (!finding_.is_confirmed) finding_.source = smallest_.empty() ? source_ : smallest_;
    is_written_ = TryWriting([&] { WriteFile(written_, finding_.source); });
  }

  void ShowStep(const std::string& source) {
    smallest_ = source;
    const double lines = reduce::CountLines(source);
    console_.Progress(1 - lines / reduce::CountLines(source_),
                      fmt::format("of the script is gone: {} of its {} lines are left", lines,
                                  reduce::CountLines(source_)));
    // So that Ctrl-C loses nothing.
    TryWriting([&] {
      if (!fs::is_other(written_)) WriteFile(written_, source);
    });
  }

  // Whether `check` would report this title for the source. If so, keeps that finding.
  bool IsFlagged(const std::string& source, triage::TrialSettings request, const std::string& title,
                 triage::Trials& trials) {
    request.run.home = script_;
    request.run.script = trials.worker().folder() / "reduced.py";
    WriteFile(request.run.script, source);
    trials.ForgetRecording();
    const auto [confirmed, shown] = Confirm(trials, trials.Run(request));
    if (shown.empty() || shown.front().title != title) return false;
    const std::vector<triage::StageRun> stages = Locate(trials, confirmed);
    finding_ = {.id = triage::IdOf(source),
                .evidence = shown.front(),
                .script = written_,
                .source = source,
                .stage = StageOf(stages),
                .stages = stages,
                .is_confirmed = true};
    NoteConfirmation(finding_, confirmed);
    finding_.evidence.site.file = fs::absolute(written_);
    case_ = confirmed.Summary();
    case_.path = written_;
    return true;
  }

  const Options& options_;
  report::Console console_;
  fs::path script_;
  Stopwatch stopwatch_;
  double seconds_ = options_.seconds.value_or(kReduceSeconds);
  std::string source_;
  std::string smallest_;  // so far
  fs::path written_;
  bool is_written_ = false;
  triage::Finding finding_;
  triage::Case case_;
};

}  // namespace

int RunReduce(const Options& options) { return Reducer(options).Run(); }

}  // namespace branchsmith::cli
