// For sensitivity.py. Reads lines of a mode and a script's path, and prints what `check` would
// conclude about each, without looking for the cause of a difference. The mode `measure` also gives
// the resolution. With `gross`, a difference that no documented rule excuses is not run again.
#include <iostream>
#include <string>

#include "harness/records.h"
#include "harness/triage/trial/attribution.h"
#include "harness/triage/trial/confirm.h"

int main(int count, char** arguments) try {
  using namespace branchsmith;
  if (count != 2) throw std::runtime_error("usage: verdicts PYTHON");
  const Scratch scratch;
  pool::Worker worker({arguments[1]}, scratch.path() / "worker", [](const std::string&) {});
  // Or each compiled run would spend seconds on setting Inductor up.
  worker.PrepareForMany(protocol::Pipeline::Parse("inductor"), /*builds_ahead=*/true);
  // The eager run of a script serves all of its faults.
  triage::Trials trials(worker);
  for (std::string script, mode; std::cin >> mode && std::getline(std::cin >> std::ws, script);) {
    triage::Trial trial =
        trials.Run({.run = {.script = script, .timeout = 900}, .measures = mode == "measure"});
    if (mode != "gross" || trial.judgement.findings.empty() || Attribute(trials, trial))
      trial = Confirm(trials, std::move(trial)).trial;
    const triage::Case checked = trial.Summary();
    const Json line = {{"verdict", NameOf(checked.verdict)}, {"resolution", checked.resolution}};
    std::cout << Dump(line) << '\n' << std::flush;
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
