#include "harness/report/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <cstring>
#include <ranges>
#include <span>
#include <utility>

#include "generators/strings.h"
#include "harness/files.h"
#include "harness/protocol/pipeline.h"
#include "harness/records.h"
#include "harness/report/table.h"
#include "harness/strings.h"
#include "harness/triage/findings/severity.h"

namespace branchsmith::report {
namespace {

using triage::Novelty;
using triage::Verdict;

constexpr std::size_t kShownInputs = 8;
constexpr std::size_t kShownNames = 6;
constexpr std::size_t kShownReasons = 10;

std::string WithoutControls(std::string text, std::string_view kept) {
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(text[at]); };
  for (std::size_t at = 0; at < text.size(); ++at) {
    // U+0080 to U+009F take two bytes. Terminals obey them as they do escape sequences.
    const bool is_c1 = byte(at) == 0xc2 && byte(at + 1) >= 0x80 && byte(at + 1) <= 0x9f;
    const bool is_c0 = (byte(at) < ' ' || byte(at) == 0x7f) && kept.find(text[at]) == kept.npos;
    if (is_c0 || is_c1) text.replace(at, is_c1 ? 2 : 1, " ");
  }
  return text;
}

std::string ShellWord(const std::string& word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::strchr("_./-", c);
  };
  if (std::ranges::all_of(word, is_plain)) return word;
  return "'" + ReplaceAll(word, "'", "'\\''") + "'";
}

std::string& Interpreter() {
  static std::string command = "python";
  return command;
}

std::string CommandFor(const std::string& script) {
  return ShellWord(Interpreter()) + " " + ShellWord(Displayed(script));
}

std::string Place(const triage::Finding& finding) {
  const oracles::Site& site = finding.evidence.site;
  std::string place =
      site.line > 0 ? fmt::format("{}:{}", Displayed(site.file), site.line) : finding.script;
  if (site.rank >= 0 || !site.process.empty())
    place += ", " + (site.rank >= 0 ? fmt::format("rank {}", site.rank) : site.process);
  if (finding.evidence.event >= 0 && !site.IsEnd()) {
    place += ", " + oracles::CallName(site.CallAt(finding.evidence.event), site.IsBackward());
    if (site.IsCall()) place += " (" + site.name + ")";
  }
  if (!site.backend.empty()) place += ", backend " + site.backend;
  // A generated program whose files could not be written has no name.
  return place.starts_with(", ") ? place.substr(2) : place;
}

std::string StagesText(const triage::Finding& finding) {
  static constexpr auto kDoers = std::to_array<std::string_view>(
      {"", "Dynamo", "the split or the pass", "AOTAutograd", "the backend"});
  const auto doer = [](protocol::Stage stage) { return kDoers.at(static_cast<int>(stage)); };
  std::vector<std::string_view> cleared;
  for (const triage::StageRun& run : finding.stages) {
    if (run.stage < finding.stage) cleared.push_back(doer(run.stage));
  }
  return fmt::format("it starts in {}{}{}", doer(finding.stage),
                     cleared.empty() ? "" : ", and not in ", fmt::join(cleared, " or "));
}

std::string LineText(const std::string& file, int line, const std::string& source) {
  return line > 0 ? fmt::format("{}:{}: {}", Displayed(file), line, source) : source;
}

template <class AddRow>
void AddBlame(const triage::Blame& blame, const AddRow& row) {
  row("module", blame.module);
  row("from", LineText(blame.file, blame.line, blame.source));
  row("operator", blame.operation);
  row("component", blame.component);
  for (std::string_view label = "mend"; const auto line : generators::Split(blame.workaround, '\n'))
    row(std::exchange(label, ""), std::string(line));
  if (!blame.workaround_script.empty())
    row("mended", Displayed(blame.workaround_script) + ", on which check agrees");
  if (!blame.graph_repro.empty()) row("graph", CommandFor(blame.graph_repro));
  for (const std::string& limit : blame.limits) row("note", limit);
}

std::string Described(const triage::Recognition& bug) {
  return fmt::format("{} ({}){}", bug.title, bug.name, bug.link.empty() ? "" : " " + bug.link);
}

std::string KnownText(const triage::Recognition& bug) {
  return (bug.is_certain ? "" : "probably: ") + Described(bug);
}

std::string DivergenceText(const protocol::Divergence& divergence) {
  if (divergence.graph < 0) return "";
  const std::string graph = fmt::format("graph {} ({})", divergence.graph + 1, divergence.function);
  if (!divergence.IsExact()) {
    return fmt::format("in {}, at one of the {} nodes up to {}", graph,
                       divergence.last - divergence.first + 1, divergence.node);
  }
  return fmt::format("first in {}, at {} ({})", graph, divergence.node, divergence.aspect);
}

std::string FindingList(const triage::Results& results) {
  std::string text;
  for (const Novelty novelty : {Novelty::kNew, Novelty::kUpstream, Novelty::kKnown}) {
    std::string lines;
    for (const triage::Finding& finding : results.findings) {
      if (finding.NoveltyOf() != novelty) continue;
      lines += fmt::format(
          "  {}  {:<6}  {} ({}{})\n", finding.id, NameOf(SeverityOf(finding)),
          novelty == Novelty::kKnown ? Printable(KnownText(finding.known)) : Headline(finding),
          Counted(finding.programs, "program"),
          finding.is_from_earlier_run ? ", first in an earlier run" : "");
    }
    const char* const heading =
        novelty == Novelty::kKnown ? "Known, which fails nothing:\n"
        : novelty == Novelty::kUpstream
            ? "Upstream, which also shows without the backend and fails nothing:\n"
            : "New:\n";
    if (!lines.empty()) text += heading + lines;
  }
  return text;
}

std::string ComparedText(const triage::Case& checked) {
  const std::string resolution = checked.resolution < 0 ? "resolution unknown"
                                 : checked.resolution == 0
                                     ? "no result that rounds"
                                     : fmt::format("resolution {:g}", checked.resolution);
  return fmt::format("compared: {} of {}, {}", checked.compared_calls,
                     Counted(checked.calls, "call"), resolution);
}

std::string FallbackText(const protocol::GraphRun& run) {
  const std::string graph = fmt::format("graph {} ({})", run.graph + 1, run.function);
  if (run.by == protocol::RunBy::kInductor) return "fell back: Inductor ran " + graph;
  return fmt::format("fell back: eager ran {} of {}{}{}", run.HasFallenBack() ? "all" : "part",
                     graph, run.kernels.empty() ? "" : ": ", Listed(run.kernels));
}

std::string DeclinedText(const triage::Results& results) {
  std::string text;
  std::vector<std::pair<std::string, int>> declined;
  std::ranges::copy(results.Declined(), std::back_inserter(declined));
  std::ranges::stable_sort(declined, std::greater(), [](const auto& each) { return each.second; });
  for (const auto& [reason, count] : declined | std::views::take(kShownReasons))
    text += Printable(fmt::format("declined in {}: {}", Counted(count, "program"), reason)) + "\n";
  if (declined.size() > kShownReasons)
    text += fmt::format("declined for {} more, which `branchsmith report` lists\n",
                        Counted(declined.size() - kShownReasons, "reason"));
  return text;
}

// What of a fuzzing campaign the backend has and has not run.
std::string ReachText(const triage::Results& results) {
  std::string text;
  const auto idle = std::ranges::count_if(results.cases, [](const triage::Case& each) {
    return each.backend_work.HasOnlyFallenBack();
  });
  if (idle > 0)
    text += fmt::format("fell back: the backend ran nothing of {}\n", Counted(idle, "program"));
  const auto reached = ReachedBy(results);
  std::set<std::string> dtypes;
  for (const auto& [name, own] : reached) dtypes.insert(own.begin(), own.end());
  if (!reached.empty())
    text += Printable(fmt::format("reached the backend: {} in {}",
                                  Counted(reached.size(), "operator"), fmt::join(dtypes, ", "))) +
            "\n";
  return text;
}

}  // namespace

void NameInterpreter(const fs::path& python) {
  const char* const path = std::getenv("PATH");
  const fs::path folder = python.parent_path();
  std::error_code absent;
  const bool is_active = path != nullptr &&
                         std::string_view(path).starts_with(folder.string() + ":") &&
                         fs::equivalent(python, folder / "python", absent);
  if (!is_active) Interpreter() = Displayed(python);
}

std::string Printable(std::string text) { return WithoutControls(std::move(text), ""); }

std::string PrintableLines(const std::string& text) {
  // Text that was cut short can hold invalid UTF-8, and XML also forbids two valid characters.
  return WithoutControls(
      ReplaceAll(ReplaceAll(ValidText(text), "\uFFFE", "\uFFFD"), "\uFFFF", "\uFFFD"), "\n\t");
}

std::string Counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string Shortened(const std::string& text, std::size_t length) {
  return Printable(text.size() > length ? text.substr(0, length - 3) + "..." : text);
}

std::string Listed(const std::vector<std::string>& names) {
  const auto shown = std::span(names).first(std::min(names.size(), kShownNames));
  return fmt::format(
      "{}{}", fmt::join(shown, ", "),
      shown.size() < names.size() ? fmt::format(" and {} more", names.size() - shown.size()) : "");
}

std::vector<std::string> WorkText(const protocol::BackendWork& work) {
  std::vector<std::string> lines;
  if (work.cubins > 0) {
    lines.push_back(
        fmt::format("interpreted: {} ran in Triton's interpreter, not on a GPU; {} built",
                    Counted(work.triton_kernels, "kernel"), Counted(work.cubins, "cubin")));
  }
  if (work.cuts.empty()) return lines;
  std::vector<std::pair<std::string, int>> cuts(work.cuts.begin(), work.cuts.end());
  std::ranges::stable_sort(cuts, std::greater(), [](const auto& cut) { return cut.second; });
  std::vector<std::string> reasons(cuts.size());
  std::ranges::transform(cuts, reasons.begin(), [](const auto& cut) {
    return fmt::format("{} ({})", cut.first, cut.second);
  });
  lines.push_back(Printable(
      fmt::format("split: {}; cuts: {}", Counted(work.submodules, "submodule"), Listed(reasons))));
  if (work.idle_runs > 0)
    lines.push_back(fmt::format("split: nothing was left for the backend in {}",
                                Counted(work.idle_runs, "program")));
  return lines;
}

std::string Headline(const triage::Finding& finding) {
  return Printable(
      fmt::format("{}[{}]: {}", finding.evidence.oracle, NameOf(finding.stage), finding.Title()));
}

std::vector<std::pair<std::string, std::string>> DetailsOf(const triage::Finding& finding) {
  const oracles::Evidence& evidence = finding.evidence;
  std::vector<std::pair<std::string, std::string>> rows;
  const auto row = [&](std::string_view label, const std::string& value) {
    if (!value.empty()) rows.emplace_back(label, Printable(value));
  };
  row("at", Place(finding));
  row("severity", NameOf(SeverityOf(finding)));
  if (!finding.known.name.empty()) row("known", KnownText(finding.known));
  row("change", finding.change == triage::Change::kBoth ? "in both" : NameOf(finding.change));
  row("explored", evidence.site.variant);
  for (std::size_t i = 0; i < evidence.inputs.size() && i < kShownInputs; ++i)
    row("input", evidence.inputs[i]);
  if (evidence.Concerns(oracles::Concern::kGuards) || finding.is_ratchet) {
    for (const std::string& change : evidence.changes)
      row(finding.is_ratchet ? "new" : "changed", change);
  }
  for (const std::string& guard : evidence.guards) row("guard", guard);
  row(finding.is_ratchet ? "function" : "differs", evidence.path);
  row(finding.is_ratchet ? "baseline" : "eager", evidence.eager);
  row(finding.is_ratchet ? "now" : "compiled", evidence.compiled);
  row("float64", evidence.float64);
  row("cause", evidence.root_cause);
  if (finding.rate.IsIntermittent())
    row("rate", fmt::format("it shows in {} of {} runs", finding.rate.shown, finding.rate.runs));
  if (finding.stages.size() > 1) row("stages", StagesText(finding));
  if (const protocol::Submodule& part = finding.submodule; part.graph >= 0)
    row("submodule",
        fmt::format("{}: {}", triage::NameOf(part, evidence.site.backend), Listed(part.operators)));
  const protocol::Divergence& node = finding.divergence;
  row("diverges", DivergenceText(node));
  if (node.IsExact() && !finding.is_blamed)
    row("from", LineText(node.file, node.line, node.source));
  AddBlame(finding.blame, row);
  if (!finding.is_confirmed && !finding.is_ratchet) row("note", "not confirmed in a fresh process");
  if (finding.stage == protocol::Stage::kBackend &&
      protocol::Pipeline::Parse(evidence.site.backend).target.is_interpreted)
    row("note", "the kernels ran in Triton's interpreter, not on a GPU");
  if (finding.known.name.empty() && !finding.could_be.empty() && !finding.title.empty())
    row("could be", finding.could_be.front() + ", but it was not reduced far enough to tell");
  row("note", finding.remark);
  if (finding.is_ratchet && finding.fails)
    row("note", "if that is intended, run again with --update-baseline and commit the file");
  if (!finding.repro.empty()) row("replay", CommandFor(finding.repro));
  return rows;
}

std::string FindingText(const triage::Finding& finding) {
  std::string text = Headline(finding) + "\n";
  for (const auto& [label, value] : DetailsOf(finding))
    text += fmt::format("  {:<9} {}\n", label, value);
  return text;
}

std::string UnreachedText(const explore::Outcome& taken) {
  return fmt::format("the condition in `{}` was never {}", taken.text,
                     taken.taken ? "false" : "true");
}

std::vector<std::string> Remarks(const triage::Case& checked) {
  std::vector<std::string> lines;
  if (checked.verdict == Verdict::kAgree && checked.compared_calls > 0)
    lines.push_back(ComparedText(checked));
  for (const oracles::Explanation& explained : checked.explained) {
    const bool names_rule = explained.reason >= oracles::Reason::kDocumented;
    lines.push_back(
        fmt::format("explained ({}{}): {} ({}{})", NameOf(explained.reason),
                    names_rule ? ", " + explained.rule : "", explained.detail,
                    oracles::CallName(explained.Call(), explained.is_backward),
                    explained.count > 1 ? fmt::format("; {} like it", explained.count - 1) : ""));
  }
  for (const std::string& what : checked.not_compared) lines.push_back("not compared: " + what);
  for (const explore::Outcome& taken : checked.unreached) {
    lines.push_back(fmt::format("unreached: {}:{}: {}", Displayed(taken.file), taken.line,
                                UnreachedText(taken)));
  }
  for (const std::string& note : checked.notes) lines.push_back("note: " + note);
  for (const protocol::GraphRun& run : checked.backend_work.graph_runs) {
    if (run.by != protocol::RunBy::kBackend) lines.push_back(FallbackText(run));
  }
  std::ranges::move(WorkText(checked.backend_work), std::back_inserter(lines));
  std::ranges::transform(lines, lines.begin(), Printable);
  return lines;
}

std::string CaseText(const triage::Case& checked) {
  std::string about = checked.why;
  if (about.empty())
    about = Counted(checked.calls, "call") + ", " + Counted(checked.graphs, "graph");
  if (checked.explored_calls > 0) about += ", " + Counted(checked.explored_calls, "explored call");
  std::string text =
      Printable(fmt::format("{:<12} {}: {}", NameOf(checked.verdict), checked.path, about)) + "\n";
  for (const std::string& line : Remarks(checked)) text += "  " + line + "\n";
  for (const triage::Finding& finding : checked.findings) text += "\n" + FindingText(finding);
  const auto wants_blame = [](const triage::Finding& each) {
    return each.fails && !each.is_blamed && !each.is_ratchet && !each.stages.empty();
  };
  if (std::ranges::any_of(checked.findings, wants_blame) && !checked.blame_arguments.empty()) {
    std::string command = "branchsmith blame";
    for (const std::string& argument : checked.blame_arguments)
      command += " " + ShellWord(argument);
    text += Printable("  `" + command + "` finds the cause and a workaround") + "\n";
  }
  return checked.findings.empty() ? text : text + "\n";
}

std::string SummaryText(const triage::Results& results) {
  std::string text;
  if (results.is_campaign) {
    const bool is_sweep = !results.planned.empty();
    text = FindingList(results) + (is_sweep ? TableText(TableOf(results)) : "") +
           DeclinedText(results) + (is_sweep ? "" : ReachText(results));
    for (const std::string& line : WorkText(results.BackendWork())) text += line + "\n";
    const auto unjudged = std::ranges::find_if(results.cases, [](const triage::Case& each) {
      return !each.why.empty() && !each.IsDeclined() && !each.backend_work.HasOnlyFallenBack() &&
             !each.swept.is_uncaptured;
    });
    if (unjudged != results.cases.end()) text += "first not judged: " + CaseText(*unjudged);
  }
  if (!results.is_campaign && results.cases.size() > 1 && results.Count(Verdict::kNotCompiled) > 0)
    text += "a script that compiles nothing is no pass, so name only those that do\n";
  for (const triage::Recognition& bug : results.fixed)
    text += Printable("fixed: " + Described(bug)) + "\n";
  if (const auto left = results.counts.find("unexamined");
      left != results.counts.end() && left->second > 0)
    text += fmt::format(
        "triage had no time for {}{}\n", Counted(left->second, "difference"),
        results.planned.empty() ? "; later runs go on with them, or `fuzz --work-off`" : "");
  if (results.has_more_to_do) text += "the time ran out; the same command goes on with the sweep\n";
  if (results.is_unfinished) text += "the campaign was cut off; the same command resumes it\n";
  return text + TotalsText(results) + "\n";
}

std::string TotalsText(const triage::Results& results) {
  std::vector<std::string> verdicts;
  for (const Verdict verdict : {Verdict::kAgree, Verdict::kDiffer, Verdict::kInconclusive,
                                Verdict::kInvalid, Verdict::kNotCompiled}) {
    if (const int count = results.Count(verdict))
      verdicts.push_back(fmt::format("{} {}", count, NameOf(verdict)));
  }
  const auto failing = std::ranges::count(results.findings, true, &triage::Finding::fails);
  const bool all_fail = failing == std::ssize(results.findings);
  const auto torch = results.environment.find("torch");
  return fmt::format("{} ({}), {}, {}{} in {:.0f} s{}",
                     Counted(results.cases.size(), results.is_campaign ? "program" : "script"),
                     fmt::join(verdicts, ", "), Counted(results.Graphs(), "graph"),
                     Counted(results.findings.size(), "finding"),
                     all_fail ? "" : fmt::format(" ({} failing)", failing), results.seconds,
                     torch == results.environment.end() ? "" : " with torch " + torch->second);
}

}  // namespace branchsmith::report
