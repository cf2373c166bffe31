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

}  // namespace

std::string IssueText(const triage::Finding& finding,
                      const std::map<std::string, std::string>& environment) {
  const oracles::Evidence& evidence = finding.evidence;
  // These stand elsewhere in the text, or mean nothing to another project.
  static constexpr std::array kLeftOut = {"at",       "eager",  "compiled", "replay",
                                          "could be", "mended", "graph"};
  std::string details;
  for (const auto& [label, value] : DetailsOf(finding)) {
    if (std::ranges::count(kLeftOut, label) == 0)
      details += fmt::format("{:<9} {}\n", label, value);
  }
  std::string versions = "backend: " + evidence.site.backend + "\n";
  for (const auto& [name, value] : environment) versions += name + ": " + value + "\n";
  const std::string place =
      evidence.site.line > 0 ? fmt::format(" on line {}", evidence.site.line) : "";
  const std::string title = Escaped(Printable(finding.Title()), "\\`*_[]<>#&@~$|",
                                    [](char c) { return std::string{'\\', c}; });
  return fmt::format("# torch.compile: {}\n\n", title) +
         fmt::format("The {}{} behaves differently when it is compiled.\n\n",
                     evidence.site.IsCall()       ? "call"
                     : evidence.site.IsBackward() ? "backward pass"
                                                  : "script",
                     place) +
         Block("python", finding.source) + "Expected, as in eager mode:\n\n" +
         Block("text", Printable(evidence.eager)) + "Actual, compiled:\n\n" +
         Block("text", Printable(evidence.compiled)) +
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
