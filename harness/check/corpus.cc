#include "harness/check/corpus.h"

#include <algorithm>

#include "harness/error.h"

namespace branchsmith::check {

fs::path SuiteFolder() { return PackageFolder() / "corpus" / "suite"; }

std::vector<Script> CorpusScripts(const triage::KnownList& known,
                                  const std::vector<std::string>& names) {
  std::vector<Script> scripts = FindScripts({PackageFolder() / "corpus"}, {});
  std::erase_if(scripts,
                [](const Script& script) { return script.path.parent_path() == SuiteFolder(); });
  for (Script& script : scripts) script.name = script.path.lexically_relative(PackageFolder());
  for (const triage::KnownBug& bug : known.bugs()) {
    if (bug.is_own && !bug.script.empty()) scripts.push_back({Displayed(bug.script), bug.script});
  }
  const auto is_called = [&](const Script& script, const std::string& name) {
    const triage::KnownBug* const bug = known.WithScript(script.path);
    std::error_code absent;
    return name == (bug != nullptr ? bug->name : script.path.stem().string()) ||
           fs::equivalent(name, script.path, absent);
  };
  std::vector<Script> named;
  for (const std::string& name : names) {
    const auto script =
        std::ranges::find_if(scripts, [&](const Script& each) { return is_called(each, name); });
    if (script == scripts.end()) throw Error("the corpus has no script " + name);
    named.push_back(*script);
  }
  return names.empty() ? scripts : named;
}

const triage::KnownBug* JudgeCorpusCase(triage::Case& checked, const Script& script,
                                        const triage::KnownList& known, const pool::Facts& versions,
                                        const std::string& backend) {
  const triage::KnownBug* const bug = known.WithScript(script.path);
  const std::string& torch = versions.at("torch");
  if (bug == nullptr || !known.IsExpected(*bug, torch)) return nullptr;
  const bool is_own_backend = backend.empty() ? !bug->NeedsBackendFlag() : backend == bug->backend;
  for (triage::Finding& finding : checked.findings) {
    // PyTorch's bug is no excuse for a fault that another backend adds.
    if ((finding.stage == protocol::Stage::kBackend || finding.stage == protocol::Stage::kSplit) &&
        !is_own_backend)
      continue;
    finding.known = {bug->name, bug->title, bug->link, /*is_certain=*/true};
    finding.fails = false;
    finding.Remark("expected with torch " + torch + (bug->link.empty() ? "" : ": " + bug->link));
  }
  if (checked.verdict != triage::Verdict::kAgree || !is_own_backend || !bug->CanShowOn(versions))
    return nullptr;
  checked.notes.emplace_back("the bug that this script is expected to show seems to be fixed");
  return bug;
}

bool NeedsAnotherTorch(const triage::Case& checked, const Script& script,
                       const triage::KnownList& known, const std::string& torch) {
  const triage::KnownBug* const bug = known.WithScript(script.path);
  return checked.verdict == triage::Verdict::kInvalid && bug != nullptr && !bug->is_own &&
         !known.IsExpected(*bug, torch);
}

}  // namespace branchsmith::check
