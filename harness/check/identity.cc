#include "harness/check/identity.h"

#include <fmt/format.h>

#include <algorithm>

namespace branchsmith::check {
namespace {

// The repository, which may hold several packages, or else the outermost package, as in a copy
// without its history. Empty if there is neither.
fs::path ProjectOf(const fs::path& file) {
  fs::path package;
  for (fs::path folder = file; folder != folder.parent_path();) {
    folder = folder.parent_path();
    const auto has = [&](const char* name) {
      std::error_code unreadable;
      return fs::exists(folder / name, unreadable);
    };
    if (has(".git") || has(".hg")) return folder;
    if (has("pyproject.toml") || has("setup.py")) package = folder;
  }
  return package;
}

std::string IdWith(const triage::Finding& finding, const std::string& script) {
  const oracles::Site& site = finding.evidence.site;
  return triage::IdOf(fmt::format("{}\n{}\n{}\n{}\n{}\n{}", script, finding.evidence.title,
                                  NameOf(finding.stage), site.name, site.backend, site.variant));
}

}  // namespace

std::string PathInProject(const Script& script) {
  if (!script.module.empty()) return script.module;
  // The scripts that come with branchsmith are the same wherever it is installed.
  const fs::path shipped = script.path.lexically_relative(PackageFolder());
  if (*shipped.begin() != "..") return shipped;
  const fs::path file = fs::weakly_canonical(script.path);
  const fs::path project = ProjectOf(file);
  return project.empty() ? file : file.lexically_relative(project);
}

std::string IdOfDifference(const triage::Finding& finding, const Script& script) {
  const protocol::Divergence& node = finding.divergence;
  // A leaf's label ends with the number of a call.
  const std::string& path = finding.evidence.path;
  return IdWith(finding, fmt::format("{}\n{}\n{}\n{}\n{}", PathInProject(script),
                                     path.substr(0, path.find(" of call ")),
                                     triage::SymptomOf(finding.evidence),
                                     finding.known.is_certain ? finding.known.name : "",
                                     node.IsExact() ? node.target + " " + node.source : ""));
}

std::string AcceptedIdOfPlace(const triage::Finding& finding, const Script& script,
                              const std::vector<std::string>& accepted) {
  const std::string path = PathInProject(script);
  // Release 0.6.0 hashed the path as it was typed, most often from the project's root.
  for (const std::string& typed : {script.name, path, "in project\n" + path}) {
    if (std::string id = IdWith(finding, typed); std::ranges::count(accepted, id) > 0) return id;
  }
  return "";
}

std::string IdOfRegression(const triage::Finding& finding, const Script& script) {
  return IdWith(finding, script.name_in_baseline);
}

}  // namespace branchsmith::check
