#include "harness/check/baseline.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "harness/error.h"
#include "harness/toml.h"

namespace branchsmith::check {
namespace {

constexpr int kFormat = 1;
constexpr const char* kKeepsFunctions = "functions_must_stay_compiled";

oracles::Profile ReadProfile(const std::string& name, const Json& table) {
  const Json expected = ToJson(oracles::Profile());
  for (const auto& [key, example] : expected.items()) {
    const Json value = table.value(key, Json());
    const bool is_count = example.is_number() && value.is_number_unsigned();
    if (key == "name" || is_count || (!example.is_number() && value.type() == example.type()))
      continue;
    throw Error(fmt::format("{} has no valid '{}'", name, key));
  }
  auto profile = FromJson<oracles::Profile>(table);
  profile.name = name;
  for (auto* list : {&profile.breaks, &profile.fallbacks, &profile.recompiles})
    std::ranges::sort(*list);
  return profile;
}

}  // namespace

Baseline::Baseline(fs::path file, bool may_be_missing) : file_(std::move(file)) {
  const std::string name = Displayed(file_);
  if (!fs::exists(file_) || fs::is_empty(file_)) {
    if (may_be_missing) return;
    throw Error("no baseline in " + name + "; make one with --update-baseline");
  }
  const Json json = ReadToml(file_);
  const Json format = json.value("baseline_format", Json());
  if (!format.is_number_integer() || format < 1)
    throw Error(name + " is not a baseline: it has no baseline_format");
  RefuseIfNewer(file_, format, kFormat);
  try {
    torch_ = json.value("torch", "");
    keeps_functions_ = json.value(kKeepsFunctions, false);
    const Json scripts = json.value("scripts", Json::object());
    if (!scripts.is_object()) throw Error("'scripts' is not a table");
    for (const auto& [script, functions] : scripts.items()) {
      for (const auto& [function, table] : functions.items()) {
        scripts_[script].push_back(ReadProfile(function, table));
      }
    }
  } catch (const std::exception& error) {
    throw Error(name + " is damaged: " + error.what());
  }
}

std::string Baseline::KeyOf(const Script& script) const {
  if (!script.module.empty()) return "-m " + script.module;
  return fs::relative(script.path, fs::absolute(file_).parent_path());
}

std::vector<oracles::Profile> Baseline::Of(const Script& script) const {
  const auto found = scripts_.find(KeyOf(script));
  return found == scripts_.end() ? std::vector<oracles::Profile>() : found->second;
}

void Baseline::Set(const Script& script, const std::vector<oracles::Profile>& functions) {
  scripts_[KeyOf(script)] = functions;
}

void Baseline::Save(const std::string& torch) const {
  Json json = {{"baseline_format", kFormat}, {"torch", torch}, {kKeepsFunctions, keeps_functions_}};
  for (const auto& [script, functions] : scripts_) {
    for (const oracles::Profile& function : functions) {
      (json["scripts"][script][function.name] = ToJson(function)).erase("name");
    }
  }
  WriteFile(file_, "# Written by `branchsmith check --update-baseline`.\n" + TomlOf(json));
}

}  // namespace branchsmith::check
