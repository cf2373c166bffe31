// Any file that a user hands over is either refused by an Error, or can be used and reported.
#include <cstdlib>

#include "harness/bench/baseline.h"
#include "harness/error.h"
#include "harness/protocol/contracts.h"
#include "harness/report/bench.h"
#include "harness/report/formats.h"
#include "harness/report/issue.h"
#include "harness/report/page.h"
#include "harness/report/text.h"
#include "harness/store/check_results.h"
#include "harness/store/history.h"
#include "harness/sweep/baseline.h"
#include "harness/toml.h"
#include "harness/triage/findings/known.h"
#include "tests/fuzz/json_mutation.h"

namespace branchsmith {
namespace {

// One member for each kind of file.
std::string SoundFiles(generators::Rng& /*rng*/) {
  Json files = Json::parse(R"({
    "known": {"format": 1, "accept": ["a"], "bugs": {"b": {
      "title": "t", "stage": "backend", "backend": "inductor", "needs": ["add|sub"],
      "versions": ["2.14"], "neutraliser": [{"function": "m:f", "old": "x", "new": "y"}]}}},
    "baseline": {"sweep_format": 1, "own_kernels": true, "faults_of_any_operator": ["a"],
                 "operators": {"add": {"float32": "agree"}}},
    "contract": {"dtypes": ["float32"], "options": {"a": 1}, "imports": ["m"],
                 "declines": [{"type": "E", "pattern": "p"}]}})");
  auto results = fuzz::Filled<triage::Results>();
  results.cases.front().swept = {.backend = "mine", .name = "add", .dtype = "float32"};
  results.findings.front().evidence.site.backend = R"(split(add) | inductor({"a":1}))";
  files["checked"] = {{"format", 1}, {"results", ToJson(results)}};
  auto measured = fuzz::Filled<bench::Measurement>();
  measured.environment["processor"] = "p";
  measured.scripts.front().functions.front().series = {{"forward", {4, {2, 1, 1}}}};
  files["bench"] = ToJson(measured);
  files["bench"]["bench_format"] = 1;
  auto entry = fuzz::Filled<store::Entry>();
  entry.finding.id = "a";
  files["rows"] = {{"run", ToJson(fuzz::Filled<store::Run>())},
                   {"program", ToJson(fuzz::Filled<store::Program>())},
                   {"finding", ToJson(entry)}};
  return Dump(files);
}

std::string AsToml(const Json& value, bool is_whole_file = true) {
  if (!value.is_structured()) return Dump(value);
  std::string text;
  for (const auto& [key, item] : value.items()) {
    if (!text.empty()) text += is_whole_file ? "\n" : ", ";
    text += (value.is_object() ? Dump(key) + " = " : "") + AsToml(item, false);
  }
  return is_whole_file ? text : value.is_object() ? "{" + text + "}" : "[" + text + "]";
}

void UnlessRefused(const auto& use) {
  try {
    use();
  } catch (const Error& refusal) {
    if (*refusal.what() == '\0') std::abort();
  }
}

void Report(const triage::Results& results) {
  Dump(report::JsonOf(results));
  report::SummaryText(results);
  report::JunitOf(results);
  report::GithubAnnotations(results);
  report::GithubSummary(results);
  report::PageOf({results}, {});
  for (const triage::Finding& finding : results.findings)
    report::IssueText(finding, results.environment);
}

void CompareWithItself(const bench::Measurement& measured) {
  const report::BenchResults results{measured, measured, bench::Compare(measured, measured, {})};
  report::BenchText(results);
  report::BenchMarkdown(results);
  report::BenchJunit(results);
  Dump(report::BenchJson(results));
  report::PageOf({}, {}, {measured, measured});
}

void Use(Json files) {
  static const Scratch scratch;
  const auto saved = [&](const char* name, const std::string& text) {
    WriteFile(scratch.path() / name, text);
    return scratch.path() / name;
  };
  triage::Results results;
  UnlessRefused([&] {
    results = store::LoadChecked(saved("check.json", Dump(files["checked"])).parent_path()).value();
  });
  UnlessRefused([&] {
    saved("bugs/none", "");
    const triage::KnownList known(saved("known.toml", "").parent_path(),
                                  saved("own.toml", AsToml(files["known"])));
    for (triage::Finding& finding : results.findings) known.JudgeFuzzed(finding, "2.14.1");
  });
  UnlessRefused([&] {
    sweep::Baseline baseline(saved("sweep.toml", AsToml(files["baseline"])), /*must_exist=*/true);
    baseline.Expect({}, /*is_whole=*/true);
    baseline.Judge(results);
    baseline.Update(results);
  });
  UnlessRefused([&] {
    protocol::WithdrawContract("mine", protocol::ContractSource::kProject);
    protocol::DeclareContract("mine", protocol::ContractSource::kProject, files["contract"]);
    if (protocol::Pipeline::Parse("mine").UnderContract().parts.empty()) std::abort();
  });
  UnlessRefused([&] { Report(results); });
  UnlessRefused(
      [&] { CompareWithItself(bench::LoadBaseline(saved("bench.json", Dump(files["bench"])))); });
  UnlessRefused([&] {
    std::vector<store::Row> rows;
    for (const auto& [kind, value] : files["rows"].items())
      rows.push_back({kind, "k", 0, Dump(value)});
    const Scratch out;
    Report(store::History(out.path(), rows).Results(out.path(), {scratch.path(), {}}));
  });
}

}  // namespace
}  // namespace branchsmith

// NOLINTBEGIN(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
  return branchsmith::fuzz::Mutate(data, size, room, seed, branchsmith::SoundFiles);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  auto files = branchsmith::Json::parse(data, data + size, nullptr, /*allow_exceptions=*/false);
  if (files.is_object()) branchsmith::Use(std::move(files));
  return 0;
}
// NOLINTEND(readability-identifier-naming)
