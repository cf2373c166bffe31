// For sensitivity.py. Reads the paths of scripts, and prints what `check` would conclude about
// each, without looking for the cause of a difference.
#include <iostream>
#include <string>

#include "harness/records.h"
#include "harness/triage/trial/confirm.h"

int main(int count, char** arguments) try {
  using namespace branchsmith;
  if (count != 2) throw std::runtime_error("usage: verdicts PYTHON");
  const Scratch scratch;
  pool::Worker worker({arguments[1]}, scratch.path() / "worker", [](const std::string&) {});
  for (std::string script; std::getline(std::cin, script);) {
    triage::Trials trials(worker);
    const triage::Trial first =
        trials.Run({.run = {.script = script, .timeout = 900}, .measures = true});
    const triage::Case checked = Confirm(trials, first).trial.Summary();
    const Json line = {{"verdict", NameOf(checked.verdict)}, {"resolution", checked.resolution}};
    std::cout << Dump(line) << '\n' << std::flush;
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
