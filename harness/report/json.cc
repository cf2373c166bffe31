#include <algorithm>

#include "harness/records.h"
#include "harness/report/formats.h"
#include "harness/report/text.h"
#include "harness/triage/findings/severity.h"
#include "harness/triage/findings/table.h"

namespace branchsmith::report {
namespace {

Json GraphRunsJson(std::vector<protocol::GraphRun> runs) {
  for (protocol::GraphRun& run : runs) ++run.graph;
  return ToJson(runs);
}

Json CaseJson(const triage::Case& checked) {
  Json explained = Json::array();
  for (const oracles::Explanation& explanation : checked.explained) {
    explained.push_back({{"reason", NameOf(explanation.reason)},
                         {"rule", explanation.rule},
                         {"detail", explanation.detail},
                         {"call", explanation.Call()},
                         {"count", explanation.count}});
  }
  Json unreached = Json::array();
  for (const explore::Outcome& taken : checked.unreached) {
    unreached.push_back({{"file", taken.file},
                         {"line", taken.line},
                         {"source", taken.text},
                         {"never", !taken.taken},
                         {"lines", taken.other_arm}});
  }
  return {{"path", checked.path},
          {"verdict", NameOf(checked.verdict)},
          {"why", checked.why},
          {"explained", explained},
          {"not_compared", checked.not_compared},
          {"notes", checked.notes},
          {"calls", checked.calls},
          {"compared",
           {{"calls", checked.compared_calls},
            {"of", checked.calls},
            {"resolution", checked.resolution < 0 ? Json() : Json(checked.resolution)}}},
          {"explored_calls", checked.explored_calls},
          {"graphs", checked.graphs},
          {"unreached_branches", checked.unreached.size()},
          {"unreached", unreached},
          {"functions", ToJson(checked.functions)},
          {"submodules", checked.backend_work.submodules},
          {"cuts", checked.backend_work.cuts},
          {"triton_kernels", checked.backend_work.triton_kernels},
          {"cubins", checked.backend_work.cubins},
          {"graph_runs", GraphRunsJson(checked.backend_work.graph_runs)},
          {"constructs", checked.constructs},
          {"text", CaseText(checked)}};
}

Json DivergenceJson(const protocol::Divergence& divergence) {
  if (divergence.graph < 0) return {};
  return {{"graph", divergence.graph + 1}, {"function", divergence.function},
          {"exact", divergence.IsExact()}, {"node", divergence.node},
          {"operator", divergence.target}, {"aspect", divergence.aspect},
          {"source", divergence.source},   {"file", divergence.file},
          {"line", divergence.line}};
}

// What could not be told is null. The outermost module's path is empty.
Json BlameJson(const triage::Blame& blame) {
  Json json = ToJson(blame);
  for (Json& value : json) value = value == Json("") || value == 0 ? Json() : value;
  if (blame.line > 0) json["module"] = blame.module;
  return json;
}

Json FindingJson(const triage::Finding& finding) {
  const oracles::Evidence& evidence = finding.evidence;
  return {{"id", finding.id},
          {"oracle", evidence.oracle},
          {"stage", NameOf(finding.stage)},
          {"title", finding.Title()},
          {"severity", NameOf(SeverityOf(finding))},
          {"blame", finding.is_blamed ? BlameJson(finding.blame) : Json()},
          {"trait", finding.cause.trait.empty() ? Json() : Json(finding.cause.trait)},
          {"symptom", evidence.title},
          {"known", !finding.known.name.empty()},
          {"known_as", finding.known.name.empty() ? Json() : ToJson(finding.known)},
          {"could_be", finding.could_be},
          {"upstream", finding.is_upstream},
          {"change", finding.change == triage::Change::kNone ? Json() : ToJson(finding.change)},
          {"fails", finding.fails},
          {"repro", finding.repro.empty() ? Json() : Json(finding.repro)},
          {"confirmed", finding.is_confirmed},
          {"rate", finding.rate.IsIntermittent() ? ToJson(finding.rate) : Json()},
          {"remark", finding.remark},
          {"path", finding.script},
          {"file", evidence.site.file},
          {"line", evidence.site.line},
          {"call", evidence.site.CallAt(evidence.event)},
          {"backward", evidence.site.IsBackward()},
          {"process", evidence.site.process.empty() ? Json() : Json(evidence.site.process)},
          {"rank", evidence.site.rank < 0 ? Json() : Json(evidence.site.rank)},
          {"function", evidence.site.name},
          {"backend", evidence.site.backend},
          {"explored", evidence.site.variant},
          {"inputs", evidence.inputs},
          {"differs", evidence.path},
          {"eager", evidence.eager},
          {"compiled", evidence.compiled},
          {"float64", evidence.float64},
          {"root_cause", evidence.root_cause},
          {"traceback", evidence.traceback},
          {"changes", evidence.changes},
          {"guards", evidence.guards},
          {"stages", ToJson(finding.stages)},
          {"diverges", DivergenceJson(finding.divergence)},
          {"submodule", finding.submodule.graph < 0
                            ? Json()
                            : Json(triage::NameOf(finding.submodule, evidence.site.backend))},
          {"cause", finding.cause.needs},
          {"mentions", finding.cause.mentions},
          {"triage_seconds", finding.seconds},
          {"programs", finding.programs}};
}

}  // namespace

Json JsonOf(const triage::Results& results) {
  Json json = {{"format", 1}, {"cases", Json::array()}, {"findings", Json::array()}};
  for (const triage::Case& checked : results.cases) json["cases"].push_back(CaseJson(checked));
  for (const triage::Finding& found : results.findings)
    json["findings"].push_back(FindingJson(found));
  const protocol::BackendWork work = results.BackendWork();
  json["stats"] = {{"programs", results.cases.size()},      {"graphs", results.Graphs()},
                   {"triton_kernels", work.triton_kernels}, {"cubins", work.cubins},
                   {"submodules", work.submodules},         {"seconds", results.seconds}};
  for (const auto& [name, count] : results.counts) json["stats"][name] = count;
  if (!results.planned.empty()) {
    const std::vector<triage::Cell> table = TableOf(results);
    json["operators"] = ToJson(table);
    std::size_t pairs = 0;
    int samples = 0;
    for (const triage::Cell& cell : table) {
      pairs += cell.entries.size();
      samples += cell.cases;
    }
    json["stats"].update({{"opinfo_pairs", pairs}, {"sweep_cases", samples}});
  }
  if (results.is_campaign) json["reached"] = ReachedBy(results);
  json["fixed"] = ToJson(results.fixed);
  json["cuts"] = work.cuts;
  json["interpreted"] = work.triton_kernels > 0;
  json["declined"] = results.Declined();
  json["stats"]["declined"] = std::ranges::count_if(results.cases, &triage::Case::IsDeclined);
  json["environment"] = results.environment;
  return json;
}

}  // namespace branchsmith::report
