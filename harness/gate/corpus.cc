#include "harness/gate/corpus.h"

#include <algorithm>
#include <sstream>
#include <utility>

#include "harness/gate/toml.h"

namespace branchsmith::gate {
namespace {

std::pair<int, int> MajorAndMinor(const std::string& version) {
  std::pair<int, int> numbers;
  char dot = 0;
  std::istringstream(version) >> numbers.first >> dot >> numbers.second;
  return numbers;
}

}  // namespace

Corpus::Corpus(const fs::path& folder) : scripts_(FindScripts({folder}, {})) {
  for (Script& script : scripts_)
    script.name = script.path.lexically_relative(folder.parent_path());
  const Json expected = ReadToml(folder / "expected.toml");
  versions_ = FromJson<std::vector<std::string>>(expected.at("versions"));
  for (const auto& [name, bug] : expected.at("bugs").items()) {
    bugs_[folder.filename() / "bugs" / (name + ".py")] = FromJson<Bug>(bug);
  }
}

std::vector<std::string> Corpus::Nearest(const std::string& torch) const {
  const auto next = std::ranges::lower_bound(versions_, MajorAndMinor(torch), {}, MajorAndMinor);
  if (next != versions_.end() && MajorAndMinor(*next) == MajorAndMinor(torch)) return {*next};
  return {next == versions_.begin() ? next : next - 1, next == versions_.end() ? next : next + 1};
}

void Corpus::Judge(triage::Case& checked, const std::string& torch,
                   const std::string& backend) const {
  const auto found = bugs_.find(checked.path);
  if (found == bugs_.end()) return;
  const Bug& bug = found->second;
  const std::vector<std::string> nearest = Nearest(torch);
  if (std::ranges::find_first_of(nearest, bug.differs) == nearest.end()) return;
  const bool is_own_backend = backend.empty() || backend == bug.backend;
  const std::string remark =
      "expected with torch " + torch + (bug.link.empty() ? "" : ": " + bug.link);
  for (triage::Finding& finding : checked.findings) {
    // PyTorch's bug is no excuse for a fault that another backend adds.
    if (finding.stage == "backend" && !is_own_backend) continue;
    finding.is_known = true;
    finding.fails = false;
    finding.remark += (finding.remark.empty() ? "" : "; ") + remark;
  }
  if (checked.verdict == triage::Verdict::kAgree && is_own_backend) {
    checked.notes.emplace_back("the bug that this script is expected to show seems to be fixed");
  }
}

}  // namespace branchsmith::gate
