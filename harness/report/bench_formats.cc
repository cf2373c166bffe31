#include <fmt/format.h>

#include <thread>

#include "harness/report/bench.h"
#include "harness/report/formats.h"
#include "harness/report/text.h"

namespace branchsmith::report {
namespace {

Json IntervalJson(const bench::Interval& interval) {
  return {{"ratio", interval.middle}, {"low", interval.low}, {"high", interval.high}};
}

Json MetricJson(const bench::Function& function, const bench::Metric& metric) {
  const bench::Sample middle = MiddleOf(function.Of(metric.name));
  Json json = {{metric.IsTime() ? "seconds" : "bytes", middle.value},
               {"eager", middle.eager > 0 ? Json(middle.eager) : Json()},
               {"instructions", middle.instructions > 0 ? Json(middle.instructions) : Json()},
               {"processes", function.Of(metric.name).size()}};
  if (metric.IsTime()) json.update(IntervalJson(bench::LevelOf(LevelsOf(function, metric, {}))));
  return json;
}

Json FunctionsJson(const bench::Measurement& measurement) {
  Json functions = Json::array();
  for (const bench::Script& script : measurement.scripts) {
    for (const bench::Function& function : script.functions) {
      Json json = {{"path", script.name},          {"function", function.name},
                   {"backend", function.backend},  {"why", function.trouble},
                   {"on_gpu", function.is_on_gpu}, {"metrics", Json::object()},
                   {"counts", Json::object()}};
      for (const bench::Metric& metric : bench::kMetrics) {
        if (!function.Of(metric.name).empty())
          json["metrics"][std::string(metric.name)] = MetricJson(function, metric);
      }
      for (const bench::Count& count : function.counts) json["counts"][count.name] = count.most;
      functions.push_back(std::move(json));
    }
  }
  return functions;
}

Json NoResultJson(const bench::Measurement& measurement) {
  Json scripts = Json::array();
  for (const bench::Script& script : measurement.scripts) {
    if (!script.why.empty()) scripts.push_back({{"path", script.name}, {"why", script.why}});
  }
  return scripts;
}

}  // namespace

Json BenchJson(const BenchResults& results) {
  Json json = {{"benchmarks", FunctionsJson(results.now)},
               {"no_result", NoResultJson(results.now)},
               {"regressions", Json::array()}};
  if (!results.comparison) return json;
  Json rows = Json::array();
  for (const bench::Row& row : results.comparison->rows) {
    rows.push_back({{"path", row.script},
                    {"function", row.function},
                    {"metric", row.name},
                    {"before", row.before.value},
                    {"now", row.now.value},
                    {"change", row.change.middle == 0 ? Json() : IntervalJson(row.change)},
                    {"verdict", NameOf(row.outcome)},
                    {"phase", row.phase},
                    {"note", row.note}});
    if (row.outcome == bench::Outcome::kWorse) json["regressions"].push_back(rows.back());
  }
  json["comparison"] = {
      {"threshold", 100 * results.rules.threshold}, {"foreign", results.comparison->is_foreign},
      {"notes", results.comparison->notes},         {"rows", rows},
      {"environment", results.before.environment},  {"benchmarks", FunctionsJson(results.before)}};
  json["comparison"]["no_result"] = NoResultJson(results.before);
  return json;
}

std::string BenchJunit(const BenchResults& results) {
  std::vector<JunitCase> cases;
  for (const bench::Script& script : results.now.scripts) {
    if (!script.why.empty())
      cases.push_back({script.name, 0, "error", "no result", script.why, Printable(script.why)});
    for (const bench::Function& function : script.functions) {
      JunitCase& test = cases.emplace_back(JunitCase{script.name + ": " + function.name});
      const auto mark = [&](const char* problem, const std::string& type, const std::string& why) {
        if (test.problem != "failure") test = {test.name, 0, problem, type, why, test.text};
      };
      for (const bench::Row& row : results.comparison.value_or(bench::Comparison()).rows) {
        if (row.script != script.name || row.function != function.name) continue;
        test.text += fmt::format("{}: {}\n", NameOf(row.outcome), Printable(RowText(row)));
        if (row.outcome == bench::Outcome::kWorse) mark("failure", row.name, RowText(row));
        if (row.outcome == bench::Outcome::kInconclusive)
          mark("skipped", "inconclusive", RowText(row));
      }
      if (results.comparison && test.text.empty())
        mark("skipped", "inconclusive", "it has nothing to be compared with");
    }
  }
  for (const std::string& note : results.comparison.value_or(bench::Comparison()).notes)
    cases.push_back({note, 0, "skipped", "not compared", note});
  return JunitOf(cases, 0);
}

std::string GoogleBenchmarkJson(const bench::Measurement& measurement) {
  Json json = {{"context", measurement.environment}, {"benchmarks", Json::array()}};
  json["context"].update({{"executable", "branchsmith"},
                          {"num_cpus", std::thread::hardware_concurrency()},
                          {"json_schema_version", 1}});
  int family = 0;
  const auto add = [&](const std::string& name, const std::vector<bench::Sample>& samples) {
    for (const bench::Sample& sample : samples) {
      json["benchmarks"].push_back({{"name", name},
                                    {"family_index", family},
                                    {"per_family_instance_index", 0},
                                    {"run_name", name},
                                    {"run_type", "iteration"},
                                    {"repetitions", samples.size()},
                                    {"repetition_index", &sample - samples.data()},
                                    {"threads", 1},
                                    {"iterations", 1},
                                    {"real_time", sample.value * 1e9},
                                    {"cpu_time", sample.value * 1e9},
                                    {"time_unit", "ns"}});
      if (sample.eager > 0)
        json["benchmarks"].back()["ratio_to_eager"] = sample.value / sample.eager;
    }
    family += samples.empty() ? 0 : 1;
  };
  for (const bench::Script& script : measurement.scripts) {
    for (const bench::Function& function : script.functions) {
      for (const bench::Metric& metric : bench::kMetrics) {
        if (metric.IsTime())
          add(fmt::format("{}/{}/{}", script.name, function.name, metric.name),
              function.Of(metric.name));
      }
    }
  }
  return Dump(json, 2) + "\n";
}

}  // namespace branchsmith::report
