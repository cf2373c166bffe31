// `doctor`: sends a small training step through each backend, and says what would mend a failure.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "generators/strings.h"
#include "harness/cli/contract_draft.h"
#include "harness/cli/options.h"
#include "harness/error.h"
#include "harness/records.h"
#include "harness/report/console.h"
#include "harness/report/formats.h"
#include "harness/report/text.h"
#include "harness/triage/cause/python_files.h"
#include "harness/triage/trial/trial.h"

namespace branchsmith::cli {
namespace {

// The second is for a backend with few operators, which may decline the first.
constexpr std::array kSteps = {
    "torch.compile(lambda x: (x.sin() * 2).sum())(x.requires_grad_()).backward()",
    "torch.compile(lambda x: x + x + x)(x)"};

struct Diagnosis {
  std::string backend;
  std::string device;
  bool works = false;
  std::string why;
  std::string fix;
  bool is_loaded = false;
  BRANCHSMITH_FIELDS(backend, device, works, why, fix)
};

std::string FixFor(const std::string& why) {
  static constexpr std::array<std::pair<const char*, const char*>, 7> kFixes = {{
      {"InvalidCxxCompiler", "install a C++ compiler, or name one in CXX"},
      {"Python.h", "install Python's headers, such as Debian's python3-dev"},
      {"No space left", "make room in the temporary folder, or set TMPDIR"},
      {"TritonMissing", "install the Triton that this torch asks for"},
      {"GPUTooOldForTriton", "use a GPU of compute capability 7.0 or later"},
      {"ptxas", "install Triton's wheel, or name a ptxas in TRITON_PTXAS_PATH"},
      {"cannot use the device", "use a machine with a GPU and a CUDA build of torch"},
  }};
  for (const auto& [sign, fix] : kFixes) {
    if (generators::Has(why, sign)) return fix;
  }
  return "run `branchsmith check` with this backend on any script, to see more";
}

// Empty if it works.
std::string FailureOf(Diagnosis& subject, double timeout, pool::Worker& worker) {
  const protocol::Pipeline pipeline = protocol::Pipeline::Parse(subject.backend);
  try {
    worker.Load(pipeline);
    worker.Use(subject.device);
  } catch (const Error& error) {
    return error.what();
  }
  subject.is_loaded = true;
  const fs::path script = worker.folder() / "doctor.py";
  triage::Trial trial;
  for (const char* step : kSteps) {
    WriteFile(script, fmt::format("import torch\nx = torch.arange(8.0).to({})\n{}\n",
                                  triage::PythonLiteral(subject.device), step));
    trial =
        triage::Trials(worker).Run({{.script = script, .pipeline = pipeline, .timeout = timeout}});
    // A backend for inference is tried without a backward pass.
    if (trial.Agrees() || (!trial.Summary().IsDeclined() && !pipeline.MayFallBack())) break;
    if (!trial.judgement.findings.empty() &&
        trial.judgement.findings.front().symptom == oracles::Symptom::kValue)
      break;
  }
  const std::vector<oracles::Evidence>& found = trial.judgement.findings;
  return found.empty() ? trial.Summary().why : found.front().title + ": " + found.front().compiled;
}

Diagnosis Diagnose(Diagnosis subject, double timeout, pool::Worker& worker) {
  constexpr std::string_view kOwnFix = "; run: ";
  const std::string failure = FailureOf(subject, timeout, worker);
  subject.works = failure.empty();
  if (subject.works) return subject;
  const std::size_t fix = failure.find(kOwnFix);
  subject.why = failure.substr(0, fix);
  subject.fix = fix == std::string::npos ? FixFor(failure) : failure.substr(fix + kOwnFix.size());
  return subject;
}

std::vector<Diagnosis> Subjects(const Options& options) {
  if (options.names_backend) return {{options.pipeline.text, options.device}};
  std::vector<Diagnosis> subjects;
  for (const char* device : {"cpu", "cuda"}) {
    for (const protocol::Target& target : protocol::BuiltInTargets()) {
      if (std::ranges::count(target.devices, device) > 0) subjects.push_back({target.name, device});
    }
  }
  return subjects;
}

}  // namespace

int RunDoctor(const Options& options) {
  report::Console console(options.json);
  const auto line = [&](const std::string& label, const std::string& text) {
    console.Print(report::Printable(fmt::format("{:<24} {}", label, text)) + "\n");
  };
  std::vector<Diagnosis> diagnoses;
  Json contract = Json::object();
  pool::Facts facts = pool::OnWorkers(
      1, SetupOf(options, {}), console.Notifier(),
      [&](pool::Worker& worker, const auto& /*should_stop*/) {
        worker.Use(options.device);
        for (const Diagnosis& subject : Subjects(options)) {
          const Diagnosis& found = diagnoses.emplace_back(
              Diagnose(subject, options.timeout.value_or(kScriptTimeout), worker));
          line(found.backend + " on " + found.device, found.works ? "works" : "no: " + found.why);
          if (!found.works) line("", "fix: " + found.fix);
        }
        const protocol::Pipeline& tested = options.pipeline;
        if (options.names_backend && tested.MayFallBack() && diagnoses.front().is_loaded)
          contract = DraftContract(tested, worker, options.device);
      });
  facts.try_emplace("gpus", "none");
  facts["interpreter"] = options.python;
  console.Print("\n");
  for (const auto& [name, value] : facts) line(name, value);
  if (!contract.empty()) {
    console.Print(
        "\nA contract to start from, for pyproject.toml. Keep what the backend does on "
        "purpose.\n\n" +
        report::PrintableLines(ContractText(options.pipeline.target.name, contract)));
  }
  if (options.json) {
    Json json = report::JsonOf({.environment = facts});
    json["backends"] = ToJson(diagnoses);
    json["contract"] = contract;
    report::PrintJson(json);
  }
  // The first is the backend asked for, or else `eager`, without which no other command works.
  return diagnoses.front().works ? 0 : 2;
}

}  // namespace branchsmith::cli
