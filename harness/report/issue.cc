#include "harness/report/issue.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "harness/report/text.h"
#include "harness/strings.h"

namespace branchsmith::report {
namespace {

// With a fence that nothing inside can close.
std::string Block(std::string_view language, const std::string& text) {
  std::string fence = "```";
  while (text.find(fence) != std::string::npos) fence += '`';
  return fmt::format("{0}{1}\n{2}{3}{0}\n\n", fence, language, text,
                     text.ends_with('\n') ? "" : "\n");
}

std::string Introduction(const triage::Finding& finding) {
  const oracles::Site& site = finding.evidence.site;
  if (!finding.script_for_issue.empty()) {
    return "This script runs one function eagerly and then compiled, and fails on the "
           "difference.\n\n" +
           Block("python", finding.script_for_issue);
  }
  return fmt::format("The {}{} behaves differently when it is compiled.\n\n",
                     site.IsCall()       ? "call"
                     : site.IsBackward() ? "backward pass"
                                         : "script",
                     site.line > 0 ? fmt::format(" on line {}", site.line) : "") +
         Block("python", finding.source);
}

std::string Accuracy(const oracles::Evidence& evidence) {
  return (evidence.float64.empty() ? ""
                                   : "Against float64:\n\n" + Block("text", evidence.float64)) +
         (evidence.passes_assert_close
              ? "The difference is within the default tolerances of `assert_close`.\n\n"
              : "");
}

std::string Backends(const std::vector<triage::StageRun>& stages) {
  std::string lines;
  for (const triage::StageRun& stage : stages)
    lines += fmt::format("backend={}: {}\n", Printable(stage.backend),
                         stage.differs ? "differs" : "agrees");
  return lines.empty()
             ? ""
             : "Compiled with each backend, against eager mode:\n\n" + Block("text", lines);
}

}  // namespace

std::string IssueText(const triage::Finding& finding,
                      const std::map<std::string, std::string>& environment) {
  const oracles::Evidence& evidence = finding.evidence;
  // These stand elsewhere in the text, or mean nothing to another project.
  static constexpr std::array kLeftOut = {"at",     "eager", "compiled", "replay", "could be",
                                          "mended", "graph", "stages",   "float64"};
  std::string details;
  for (const auto& [label, value] : DetailsOf(finding)) {
    if (std::ranges::count(kLeftOut, label) == 0)
      details += fmt::format("{:<9} {}\n", label, value);
  }
  std::string versions = "backend: " + evidence.site.backend + "\n";
  for (const auto& [name, value] : environment) versions += name + ": " + value + "\n";
  const std::string& cause = finding.known.is_certain ? finding.known.title : finding.Title();
  const std::string title =
      Escaped(Printable(cause), "\\`*_[]<>#&@~$|", [](char c) { return std::string{'\\', c}; });
  return fmt::format("# torch.compile: {}\n\n", title) + Introduction(finding) +
         "Expected, as in eager mode:\n\n" + Block("text", Printable(evidence.eager)) +
         "Actual, compiled:\n\n" + Block("text", Printable(evidence.compiled)) +
         Accuracy(evidence) + Backends(finding.stages) +
         (evidence.traceback.empty()
              ? ""
              : "Traceback:\n\n" + Block("text", PrintableLines(evidence.traceback))) +
         (details.empty() ? "" : "Details:\n\n" + Block("text", details)) +
         (finding.repro.empty()
              ? ""
              : "`repro.py` runs it both ways, and exits with 1 while they differ.\n\n") +
         "Versions:\n\n" + Block("text", PrintableLines(versions));
}

}  // namespace branchsmith::report
