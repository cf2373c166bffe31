#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <optional>

#include "harness/check/against.h"
#include "harness/check/baseline.h"
#include "harness/check/check.h"
#include "harness/check/corpus.h"
#include "harness/cli/options.h"
#include "harness/error.h"
#include "harness/failed_writes.h"
#include "harness/report/console.h"
#include "harness/report/formats.h"
#include "harness/report/text.h"
#include "harness/store/check_results.h"

namespace branchsmith::cli {
namespace {

void UpdateBaseline(check::Baseline& baseline, const std::vector<Script>& scripts,
                    const triage::Results& results, report::Console& console) {
  int updated = 0;
  for (std::size_t i = 0; i < scripts.size(); ++i) {
    // Only a script that was compared to its end has a profile.
    if (results.cases[i].functions.empty()) continue;
    baseline.Set(scripts[i], results.cases[i].functions);
    ++updated;
  }
  if (updated > 0) baseline.Save(results.environment.at("torch"));
  console.Notice(fmt::format("updated the baseline for {} of {} scripts", updated, scripts.size()));
}

std::string ProgressText(const std::string& job, const oracles::Site& site) {
  const std::string run = job == protocol::RecordRequest::kJob    ? "running eagerly"
                          : job == protocol::CompareRequest::kJob ? "running compiled"
                          : job == protocol::JudgeRequest::kJob   ? "bounding the rounding"
                                                                  : "examining a difference";
  return site.call == 0 ? run : run + ", at " + oracles::CallName(site.call, site.IsBackward());
}

void NoteIdleAcceptances(const triage::KnownList& known, const triage::Results& results,
                         report::Console& console) {
  for (const std::string& name : known.accepted()) {
    const auto is_it = [&](const auto& found) {
      return found.id == name || found.known.name == name;
    };
    if (std::ranges::none_of(results.findings, is_it))
      console.Notice(fmt::format("'{}' is accepted but did not show; it may be fixed", name));
  }
}

}  // namespace

int RunCheck(const Options& options) {
  const triage::KnownList known = KnownOf(options);
  std::vector<Script> scripts = options.corpus ? check::CorpusScripts(known, options.paths)
                                               : FindScripts(options.paths, options.out);
  if (!options.module.empty())
    scripts.push_back({.name = options.module, .module = options.module});
  if (scripts.empty()) throw Error("check needs a script, a folder, -m MODULE or --corpus");
  if (options.update_baseline && options.baseline.empty())
    throw Error("--update-baseline needs --baseline");
  std::optional<check::Baseline> baseline;
  if (!options.baseline.empty()) baseline.emplace(options.baseline, options.update_baseline);
  if (baseline && !options.update_baseline) {
    for (Script& script : scripts) {
      script.baseline = baseline->Of(script);
      script.name_in_baseline = baseline->KeyOf(script);
      script.must_keep_functions = baseline->keeps_functions();
    }
  }
  const check::CheckSettings settings{.arguments = options.script_arguments,
                                      .pipeline = options.pipeline,
                                      .timeout = options.timeout.value_or(kScriptTimeout),
                                      .ranks = options.ranks,
                                      .max_calls = options.max_calls,
                                      .explores = options.explore.value_or(false),
                                      .goes_past_findings = !options.against.empty(),
                                      .profiles = baseline.has_value(),
                                      .is_corpus = options.corpus,
                                      .blames = options.blames,
                                      .out = options.out,
                                      .known = known};

  report::Console console(options.json);
  triage::Results results{.cases = std::vector<triage::Case>(scripts.size())};
  std::vector<const triage::KnownBug*> fixed(scripts.size());
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> done = 0;
  const auto check_all = [&](pool::Worker& worker, pool::Worker* other,
                             const std::function<bool()>& should_stop) {
    for (std::size_t i = next++; i < scripts.size() && !should_stop(); i = next++) {
      worker.ReportProgressTo([&, i](const std::string& run, const oracles::Site& site) {
        console.Progress(static_cast<double>(done) / static_cast<double>(scripts.size()),
                         report::Printable(scripts[i].name) + ": " + ProgressText(run, site));
      });
      triage::Case& checked = results.cases[i] =
          other != nullptr ? check::CheckAgainst(scripts[i], settings, worker, *other)
                           : check::Check(scripts[i], settings, worker);
      if (options.corpus) {
        fixed[i] = check::JudgeCorpusCase(checked, scripts[i], known, worker.facts(),
                                          options.pipeline.text);
      }
      console.Print(report::CaseText(checked));
      const std::size_t count = ++done;
      if (count == scripts.size()) continue;
      console.Progress(static_cast<double>(count) / static_cast<double>(scripts.size()),
                       fmt::format("{} of {} scripts", count, scripts.size()));
    }
  };
  std::once_flag has_other_facts;
  pool::Facts other_facts;
  const auto job = [&](pool::Worker& worker, const std::function<bool()>& should_stop) {
    if (options.against.empty()) return check_all(worker, nullptr, should_stop);
    pool::Setup setup = SetupOf(options);
    setup.python = options.against;
    const pool::Facts facts = pool::OnWorkers(
        1, setup, console.Notifier(),
        [&](pool::Worker& other, const auto&) { check_all(worker, &other, should_stop); });
    std::call_once(has_other_facts, [&] { other_facts = facts; });
  };
  results.environment = pool::OnWorkers(std::min<int>(options.jobs, std::ssize(scripts)),
                                        SetupOf(options), console.Notifier(), job);
  for (const triage::Case& checked : results.cases)
    std::ranges::copy(checked.findings, std::back_inserter(results.findings));
  for (const auto& [name, value] : other_facts) results.environment["against_" + name] = value;
  for (const triage::Finding& found : results.findings) {
    if (found.change == triage::Change::kFixed)
      results.fixed.push_back({found.id, found.script + ": " + found.Title()});
  }
  for (const triage::KnownBug* bug : fixed) {
    if (bug != nullptr) results.fixed.push_back({bug->name, bug->title, bug->link});
  }
  if (!options.corpus) NoteIdleAcceptances(known, results, console);
  if (options.update_baseline) {
    TryWriting([&] { UpdateBaseline(*baseline, scripts, results, console); });
  } else if (baseline && baseline->torch() != results.environment.at("torch")) {
    console.Notice("the baseline was made with torch " + baseline->torch());
  }
  for (std::size_t i = scripts.size(); options.corpus && i-- > 0;) {
    if (!check::NeedsAnotherTorch(results.cases[i], scripts[i], known,
                                  results.environment.at("torch")))
      continue;
    console.Notice(scripts[i].name + " needs another torch, and is not counted");
    results.cases.erase(results.cases.begin() + static_cast<std::ptrdiff_t>(i));
  }
  const int status = console.Finish(results);
  if (!options.junit.empty())
    TryWriting([&] { WriteFile(options.junit, report::JunitOf(results)); });
  try {
    store::SaveChecked(results, options.out);
  } catch (const Error& error) {
    // The verdicts are valid without the file, so a read-only folder is not an error.
    console.Notice(fmt::format("nothing is kept for `report`: {}", error.what()));
  }
  return status;
}

int RunBlame(const Options& options) {
  if (fs::is_directory(options.paths.front()))
    throw Error("blame takes one script, and not a folder");
  Options blaming = options;
  blaming.blames = true;
  // The project's baseline and JUnit file are those of `check`.
  blaming.baseline = blaming.junit = "";
  return RunCheck(blaming);
}

}  // namespace branchsmith::cli
