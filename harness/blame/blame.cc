#include "harness/blame/blame.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <ranges>
#include <set>
#include <utility>

#include "harness/blame/component_search.h"
#include "harness/blame/graph_program.h"
#include "harness/blame/mending.h"
#include "harness/blame/narrowing.h"
#include "harness/blame/set_up.h"
#include "harness/error.h"
#include "harness/triage/cause/named_backend.h"
#include "harness/triage/cause/probed_program.h"
#include "harness/triage/cause/short_reproducer.h"
#include "harness/triage/cause/stages.h"

namespace branchsmith::blame {
namespace {

using protocol::Stage;

constexpr std::size_t kMostNeeded = 4;
constexpr int kMostLines = 16;
constexpr int kMostCulprits = 3;  // whose switches are tried on the whole script

class Inquiry {
 public:
  Inquiry(triage::Finding& finding, const triage::Trial& confirmed, fs::path folder,
          triage::Trials& trials)
      : finding_(finding),
        blame_(finding.blame),
        evidence_(finding.evidence),
        run_(confirmed.settings.run),
        folder_(std::move(folder)),
        worker_(trials.worker()),
        script_(reduce::Parse(confirmed.eager.source, worker_, reduce::Spelling::kKept)),
        whole_(trials, AsChecked(confirmed.settings), evidence_),
        alone_(trials, ForOneGraph(confirmed), evidence_),
        call_(ExportCall(confirmed)) {}

  void Run() && {
    if (finding_.stage > Stage::kCapture) FindOperations();
    if (blame_.line == 0) TakeLineFromDynamo();
    if (blame_.line == 0) TakeLineFromCheck();
    if (finding_.stage == Stage::kCapture) {
      blame_.component = evidence_.Concerns(oracles::Concern::kGuards)
                             ? "a guard of Dynamo's, which lets an old graph run"
                             : "Dynamo's capture of the Python code";
    } else {
      FindComponent();
    }
    if (blame_.workaround.empty()) TryRunningEagerly();
    if (blame_.line == 0)
      blame_.limits.emplace_back("no one line inside the call was found to be at fault");
    if (blame_.workaround.empty()) blame_.limits.push_back(WhyNoWorkaround());
    // What was found holds without its files.
    try {
      if (!mended_.empty()) WriteMendedScript();
      if (graph_) WriteGraphReproducer();
    } catch (const WriteError& error) {
      blame_.limits.emplace_back(error.what());
    }
  }

 private:
  static triage::TrialSettings AsChecked(triage::TrialSettings settings) {
    settings.cold_events.clear();
    return settings;
  }

  [[nodiscard]] triage::TrialSettings ForOneGraph(const triage::Trial& confirmed) const {
    triage::TrialSettings settings{.run = {.script = run_.script,
                                           .home = run_.home,
                                           .pipeline = run_.pipeline,
                                           .timeout = run_.timeout,
                                           .rules = run_.rules,
                                           .has_own_generator = run_.has_own_generator,
                                           .patches = run_.patches}};
    settings.needs_warm_cache = confirmed.settings.needs_warm_cache;
    settings.ignores_strides = evidence_.symptom != oracles::Symptom::kStrides;
    return settings;
  }

  protocol::ExportCallReply ExportCall(const triage::Trial& confirmed) {
    protocol::ExportCallRequest request{
        .run = run_, .suspicion = {.event = evidence_.event}, .folder = worker_.folder()};
    request.first_event = evidence_.site.IsCall() ? evidence_.event : 0;
    for (const int backward : confirmed.eager.backward_events) {
      if (backward < evidence_.event) request.first_event = std::max(request.first_event, backward);
    }
    request.run.fresh = true;
    return worker_.Run(request);
  }

  // Empty if the graphs can be run outside the script.
  [[nodiscard]] std::string WhyNoGraphs() const {
    if (!evidence_.site.process.empty()) return "the call is made in another process";
    if (protocol::TargetNamed(evidence_.site.backend).is_front_end)
      return "the call is to an exported program";
    if (call_.graphs.empty()) return "no graph was seen to run in that call";
    if (call_.graphs.front().backend.empty() && run_.pipeline.text.empty())
      return "the script has no global name for its backend";
    return "";
  }

  void FindOperations() {
    std::string why = WhyNoGraphs();
    for (protocol::CallGraph graph : why.empty() ? call_.graphs : decltype(call_.graphs){}) {
      // The worker puts the pipeline in its place.
      if (!run_.pipeline.text.empty()) graph.backend = "'eager'";
      if (!graph.IsOrdered()) throw Error("a worker's message is damaged: a graph is out of order");
      if (!graph.trouble.empty()) why = "one graph is left out, since " + graph.trouble;
      std::string named = graph.backend;
      for (const protocol::ChangedSetting& setting : graph.settings) named += "\n" + setting.code;
      GraphProgram program(graph, script_ ? SetUpOf(*script_, run_.script, named) : "",
                           evidence_.site.IsBackward());
      const auto shows = [&](const Operations& operations) {
        return alone_.Ask(program.Compiling(operations)) == Answer::kShows;
      };
      if (!graph.trouble.empty() || program.All().empty() || !shows(program.All())) continue;
      const Narrowed narrowed = Narrow(program.All(), shows, kMostNeeded);
      operations_ = narrowed.all;
      graph_ = std::move(program);
      return NameLine(narrowed);
    }
    blame_.limits.push_back(
        "the graphs of that call were not narrowed down: " +
        (why.empty()
             ? "each agrees when it runs alone, so earlier calls or Python around them matter"
             : why));
  }

  void NameLine(const Narrowed& narrowed) {
    const std::vector<protocol::Step>& steps = graph_->graph().steps;
    const protocol::Step& last = steps[*narrowed.needed.rbegin()];
    blame_.module = last.module;
    blame_.file = last.file;
    blame_.line = last.line;
    blame_.source = last.source;
    blame_.operation = last.operation;
    forward_ = last.forward;
    std::vector<std::string> others;
    for (const int index : narrowed.needed) {
      const protocol::Step& step = steps[index];
      if (step.file != last.file || step.line != last.line)
        others.push_back(
            fmt::format("{} at {}:{}", step.operation, Displayed(step.file), step.line));
    }
    if (narrowed.all != narrowed.needed) others.emplace_back("operations near these");
    if (!others.empty()) {
      blame_.limits.push_back(
          fmt::format("the line is not certain: it differs only when compiled together with {}",
                      fmt::join(others, " and ")));
    }
  }

  // Where Dynamo was when it raised its error.
  void TakeLineFromDynamo() {
    for (const oracles::Frame& frame : finding_.frames) {
      if (finding_.stage != Stage::kCapture || frame.event != evidence_.event ||
          frame.outcome != oracles::FrameOutcome::kFailed || frame.stack.empty())
        continue;
      blame_.file = frame.stack.back().file;
      blame_.line = frame.stack.back().line;
      blame_.source = frame.stack.back().text;
    }
  }

  void TakeLineFromCheck() {
    const protocol::Divergence& node = finding_.divergence;
    if (!node.IsExact() || node.line == 0) return;
    blame_.file = node.file;
    blame_.line = node.line;
    blame_.source = node.source;
    blame_.operation = node.target;
    blame_.limits.emplace_back(
        "the line is not certain: it is the first whose value differs, and the cause may lie "
        "earlier");
  }

  [[nodiscard]] bool CanEditScript() const {
    return script_ && run_.module.empty() && !call_.first_lines.empty();
  }

  void FindComponent() {
    const protocol::Pipeline tested = protocol::Pipeline::Parse(evidence_.site.backend);
    const bool is_inductors = tested.target.name == "inductor" || tested.target.like == "inductor";
    if (finding_.stage == Stage::kSplit || (finding_.stage == Stage::kBackend && !is_inductors)) {
      blame_.component =
          (finding_.stage == Stage::kSplit ? "the pass or the split in " : "the backend ") +
          evidence_.site.backend;
      return;
    }
    const auto program = [&](const Switch& off) {
      if (graph_) return graph_->Compiling(operations_, off);
      return WithSwitch(*script_, call_.first_lines.back(), off).value_or(Mended()).script;
    };
    if (graph_ || CanEditScript()) {
      const int last_event = graph_ ? int{evidence_.site.IsBackward()} : evidence_.event;
      ComponentSearch search(graph_ ? alone_ : whole_, program, finding_.stage, last_event,
                             call_.graphs.empty() ? std::vector<protocol::ChangedSetting>()
                                                  : call_.graphs.front().settings);
      for (int tried = 0; tried < kMostCulprits && blame_.workaround.empty(); ++tried) {
        const std::optional<Culprit> culprit = search.Next(blame_.operation);
        if (!culprit) break;
        if (tried == 0) blame_.component = culprit->name;
        if (!TrySwitch(culprit->off)) TrySwitch(culprit->wider);
      }
    }
    if (!blame_.component.empty()) return;
    blame_.component = finding_.stage == Stage::kAten ? "AOTAutograd" : "Inductor";
    blame_.limits.push_back("no part of " + blame_.component +
                            " that can be switched off makes the difference go");
  }

  bool TrySwitch(const Switch& off) {
    if (!CanEditScript() || off.code.empty()) return false;
    // At the top level it runs once, but what the script sets after that may undo it.
    const int outermost = call_.first_lines.front();
    const int innermost = call_.first_lines.back();
    return Try(WithSwitch(*script_, outermost, off)) ||
           (innermost != outermost && Try(WithSwitch(*script_, innermost, off)));
  }

  void TryRunningEagerly() {
    if (!CanEditScript()) return;
    if (blame_.file == run_.script && Try(WithLineDisabled(*script_, blame_.line))) return;
    if (!forward_.empty() && TrySwitch(Disabling(forward_))) return;
    if (evidence_.Concerns(oracles::Concern::kGuards) && evidence_.site.file == run_.script &&
        Try(WithReset(*script_, evidence_.site.line)))
      return;
    if (finding_.stage == Stage::kCapture) return TryEachLine();
    // The latest stage that agrees keeps the most of the speed.
    const auto first_wrong =
        std::ranges::find(finding_.stages, finding_.stage, &triage::StageRun::stage);
    if (first_wrong != finding_.stages.begin() && run_.pipeline.text.empty()) {
      const bool has_aten = std::prev(first_wrong)->stage == Stage::kAten;
      TrySwitch({.imports = {"torch"},
                 .code = fmt::format("torch.compiler.set_stance(force_backend=\"{}\")",
                                     has_aten ? "aot_eager" : "eager")});
    }
  }

  // Dynamo can go wrong in Python that leaves no trace in a graph.
  void TryEachLine() {
    std::set<std::string> captured;
    for (const oracles::Frame& frame : finding_.frames)
      captured.insert(frame.name.substr(frame.name.rfind('.') + 1));
    // From the end, since after an early break Dynamo may skip the rest as having no tensors.
    for (const reduce::Node& node : std::views::reverse(script_->nodes())) {
      if (!node.IsStatement() || !captured.contains(node.Scope().name) || tried_ > kMostLines)
        continue;
      const int line = script_->LineOf(node);
      if (line == blame_.line || !Try(WithLineDisabled(*script_, line))) continue;
      if (blame_.line > 0) return;
      blame_.file = run_.script;
      blame_.line = line;
      blame_.source = node.text.substr(0, node.text.find('\n'));
      blame_.limits.emplace_back(
          "the line is not certain: it is the last that makes the difference go when it runs "
          "eagerly");
      return;
    }
  }

  bool Try(const std::optional<Mended>& mended) {
    if (!mended) return false;
    ++tried_;
    if (whole_.Ask(mended->script) != Answer::kAgrees) return false;
    blame_.workaround = mended->advice;
    mended_ = mended->script;
    return true;
  }

  void WriteMendedScript() {
    const auto copy = reduce::Parse(mended_, worker_, reduce::Spelling::kKept);
    WriteFile(folder_ / "mended.py", copy ? Relocated(*copy, run_.script) : mended_);
    blame_.workaround_script = folder_ / "mended.py";
  }

  [[nodiscard]] std::string WhyNoWorkaround() const {
    if (!CanEditScript())
      return "no workaround was tried, since the first process of a script makes no compiled call";
    if (tried_ == 0) return "no workaround was tried, since no line or component is known";
    return fmt::format("check agrees with none of the workarounds that were tried ({})", tried_);
  }

  void WriteGraphReproducer() {
    if (alone_.Ask(graph_->Compiling(operations_)) != Answer::kShows) return;
    const triage::Trial& trial = alone_.latest();
    const oracles::Evidence& evidence = trial.judgement.findings.front();
    const std::optional<std::string> probe =
        evidence.IsError() ? "None" : triage::PlainProbe(evidence.probe.expression);
    const fs::path inputs = folder_ / "graph_inputs.pt";
    const fs::path file = folder_ / "graph.py";
    WriteFile(inputs, "");
    worker_.Run(protocol::RunPlainRequest{alone_.RunOf(graph_->Saving(operations_, inputs))});
    std::string program = graph_->Standalone(operations_, inputs, probe.value_or("result"));
    if (!run_.pipeline.text.empty())
      program = triage::NamingItsBackend(program, run_.pipeline.text);
    if (triage::Comparing(program, evidence, trial, file, worker_)) {
      blame_.graph_repro = file;
    } else {
      fs::remove(inputs);
    }
  }

  triage::Finding& finding_;
  triage::Blame& blame_;
  const oracles::Evidence& evidence_;
  const protocol::ScriptRun& run_;
  fs::path folder_;
  pool::Worker& worker_;
  std::unique_ptr<reduce::Syntax> script_;
  Experiment whole_;  // with copies of the script
  Experiment alone_;  // with parts of one graph
  protocol::ExportCallReply call_;
  std::optional<GraphProgram> graph_;  // which differs on its own, in these operations
  Operations operations_;
  std::string forward_;  // of the module at fault
  std::string mended_;
  int tried_ = 0;  // workarounds
};

}  // namespace

void Explain(triage::Finding& finding, const triage::Trial& confirmed, const fs::path& folder,
             triage::Trials& trials) {
  finding.is_blamed = true;
  Inquiry(finding, confirmed, folder, trials).Run();
}

}  // namespace branchsmith::blame
