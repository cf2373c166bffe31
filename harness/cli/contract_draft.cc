#include "harness/cli/contract_draft.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <regex>

#include "harness/fuzz/clauses.h"
#include "harness/limits.h"
#include "harness/protocol/contracts.h"
#include "harness/triage/findings/table.h"
#include "harness/triage/trial/fallback.h"

namespace branchsmith::cli {
namespace {

using protocol::ContractSource;

class ContractDraft {
 public:
  ContractDraft(const protocol::Pipeline& tested, pool::Worker& worker, const std::string& device)
      : tested_(tested), worker_(worker), device_(device) {}

  Json Run() && {
    FindRefusal();
    const fuzz::FuzzSettings settings{
        .pipeline = tested_, .policy = {.device = device_}, .timeout = kScriptTimeout};
    for (const char* clause : {"inference_only", "returns_copies", "reuses_results",
                               "writes_inputs", "small_integers"}) {
      if (PlainProgramNeeding(clause, settings, worker_)) Add(fuzz::Allowing(clause));
    }
    const bool works = Runs("torch.compile(lambda x: x + x + x)(x)");
    if (works && !Runs("torch.compile(lambda x: x + x + x, dynamic=True)(x)") &&
        !protocol::ContractOf(tested_.target.name).static_shapes)
      Add({{"static_shapes", true}});
    if (!protocol::ContractOf(tested_.target.name).own_kernels &&
        triage::HasOwnKernels(tested_, worker_))
      Add({{"own_kernels", true}});
    if (works) FindDtypes();
    FindKeywords();
    FindPrecision();
    WithdrawContract(tested_.target.name, ContractSource::kObserved);
    return clauses_;
  }

 private:
  // Each clause is in force while the next is looked for.
  void Add(const Json& clause) {
    clauses_.update(clause);
    DeclareContract(tested_.target.name, ContractSource::kObserved, clause);
  }

  // `x` is a float32 matrix.
  triage::Trial Try(const std::string& body) {
    const fs::path script = worker_.folder() / "clause.py";
    WriteFile(script, fmt::format("import torch\nx = torch.arange(12.0).view(3, 4).to({})\n{}\n",
                                  Dump(device_), body));
    return triage::Trials(worker_).Run({{.script = script, .pipeline = tested_, .fresh = false}});
  }

  // Correctly or not.
  bool Runs(const std::string& body) {
    const triage::Trial trial = Try(body);
    const std::vector<oracles::Evidence>& found = trial.judgement.findings;
    return found.empty() ? CellVerdictOf(trial.Summary()) == triage::CellVerdict::kAgree
                         : !found.front().IsError();
  }

  // Hardly any backend has this operator.
  void FindRefusal() {
    static const std::regex refusing("unsupported|not ?supported|not ?implemented|no kernel",
                                     std::regex::icase);
    static const std::regex opening(R"(^[\w :]*[\w:](?= \S*airy_ai))");
    const triage::Trial trial = Try("torch.compile(lambda x: torch.special.airy_ai(x + x) + x)(x)");
    if (trial.judgement.findings.empty()) return;
    const oracles::Evidence& evidence = trial.judgement.findings.front();
    const std::string last_words = evidence.traceback.substr(
        std::min(evidence.traceback.size(), evidence.traceback.rfind("\n    ") + 1));
    static const std::regex type(R"(\n(\w+): )");
    std::smatch named;
    std::smatch words;
    if (!std::regex_search(last_words, named, type)) return;
    Json refusal = {{"type", named.str(1)}};
    const std::string message = named.suffix();
    if (std::regex_search(message, words, refusing) || std::regex_search(message, words, opening))
      refusal["pattern"] = words.str();
    // A type such as RuntimeError, on its own, would excuse every crash.
    if (!refusal.contains("pattern") &&
        !std::regex_search(named[1].first, named[1].second, refusing))
      return;
    Add({{"declines", Json::array({refusal})}});
  }

  void FindDtypes() {
    if (!protocol::ContractOf(tested_.target.name).dtypes.empty()) return;
    std::vector<std::string> dtypes;
    for (const char* dtype : triage::kSweptDtypes) {
      const auto runs_with = [&](const char* body) {
        return Runs(fmt::format("torch.compile(lambda x: {})(x.to(torch.{}))", body, dtype));
      };
      if (runs_with("x + x + x") || runs_with("(x & x) | x")) dtypes.emplace_back(dtype);
    }
    if (dtypes.size() < triage::kSweptDtypes.size()) clauses_["dtypes"] = dtypes;
  }

  // Only a backend that declines one lacks it. One that ignores it or crashes has a fault.
  void FindKeywords() {
    struct Use {
      const char* keyword;
      const char* call;
      const char* value;
    };
    std::vector<std::string> lacking;
    for (const auto& [keyword, call, value] :
         {Use{"alpha", "add(x, x", "2"}, Use{"out", "add(x, x", "x + x"},
          Use{"rounding_mode", "div(x, 3", "'floor'"}}) {
      const auto passing = [&](const std::string& argument) {
        return fmt::format("torch.compile(lambda x: torch.{}{}) + x)(x)", call, argument);
      };
      if (Try(passing(fmt::format(", {}={}", keyword, value))).Summary().IsDeclined() &&
          Runs(passing("")))
        lacking.emplace_back(keyword);
    }
    if (!lacking.empty() && protocol::ContractOf(tested_.target.name).without_keywords.empty())
      clauses_["without_keywords"] = lacking;
  }

  void FindPrecision() {
    const auto is_off = [&] {
      return std::ranges::any_of(std::array{"float32", "float64"}, [&](const char* dtype) {
        const triage::Trial trial =
            Try(fmt::format("x = x.to(torch.{}) / 7 + 0.1\ntorch.compile(lambda x: x * x + x)(x)\n"
                            "torch.compile(lambda x: x @ x.t() + x[:, :3])(x)",
                            dtype));
        return std::ranges::any_of(trial.judgement.findings, triage::IsWrongValue);
      });
    };
    if (!is_off()) return;
    for (const char* precision : {"float32", "float16", "bfloat16"}) {
      Add({{"precision", precision}});
      if (!is_off()) return;
    }
    // It is wrong, and not coarse.
    clauses_.erase("precision");
  }

  const protocol::Pipeline& tested_;
  pool::Worker& worker_;
  const std::string& device_;
  Json clauses_ = Json::object();
};

std::string TomlKey(const std::string& key) {
  return std::regex_match(key, std::regex(R"(\w+)")) ? key : Dump(key);
}

std::string TomlValue(const Json& value) {
  if (!value.is_structured()) return Dump(value);
  std::vector<std::string> items;
  for (const auto& [key, item] : value.items())
    items.push_back((value.is_object() ? TomlKey(key) + " = " : "") + TomlValue(item));
  return value.is_object() ? fmt::format("{{ {} }}", fmt::join(items, ", "))
                           : fmt::format("[{}]", fmt::join(items, ", "));
}

}  // namespace

Json DraftContract(const protocol::Pipeline& tested, pool::Worker& worker,
                   const std::string& device) {
  return ContractDraft(tested, worker, device).Run();
}

std::string ContractText(const std::string& backend, const Json& clauses) {
  std::string text = fmt::format("[tool.branchsmith.contracts.{}]\n", Dump(backend));
  for (const auto& [key, value] : clauses.items()) text += key + " = " + TomlValue(value) + "\n";
  return text;
}

}  // namespace branchsmith::cli
