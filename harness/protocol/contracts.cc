#include "harness/protocol/contracts.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "generators/ir/type.h"
#include "harness/error.h"

namespace branchsmith::protocol {
namespace {

std::mutex contracts_mutex;

std::map<std::string, std::map<ContractSource, Json>>& Declared() {
  static std::map<std::string, std::map<ContractSource, Json>> declared;
  return declared;
}

bool IsDtype(const Json& name) {
  return name.is_string() && (generators::DtypeNamed(name.get<std::string>()) ||
                              name == "complex32" || name == "complex64" || name == "complex128");
}

bool IsRefusal(const Json& refusal) {
  const bool has_pattern = refusal.is_object() && refusal.contains("pattern");
  return refusal.is_object() && refusal.value("type", Json()).is_string() &&
         refusal.size() == (has_pattern ? 2 : 1) &&
         (!has_pattern || refusal["pattern"].is_string());
}

// What is wrong with a clause; empty if nothing is.
std::string FaultOfClause(const std::string& key, const Json& value) {
  static const Json defaults = ToJson(oracles::Contract());
  const auto unless = [](bool holds, const char* what) { return holds ? "" : what; };
  const auto is_list_of = [&](auto is_item) {
    return value.is_array() && std::ranges::all_of(value, is_item);
  };
  if (!defaults.contains(key)) {
    std::vector<std::string> keys;
    for (const auto& [name, unused] : defaults.items()) keys.push_back(name);
    return fmt::format("is not one of {}", fmt::join(keys, ", "));
  }
  if (key == "options") return unless(value.is_object(), "must be a table");
  if (key == "dtypes" && value.is_array() && !is_list_of(IsDtype))
    return "has " + Dump(*std::ranges::find_if_not(value, IsDtype)) + ", which is not a dtype";
  if (key == "declines")
    return unless(is_list_of(IsRefusal), "must be a list of tables with a `type` and a `pattern`");
  if (key == "precision") {
    return unless(value == "bfloat16" || value == "float16" || value == "float32",
                  "must be bfloat16, float16 or float32");
  }
  return defaults[key].is_boolean()
             ? unless(value.is_boolean(), "must be true or false")
             : unless(is_list_of(&Json::is_string), "must be a list of strings");
}

}  // namespace

void DeclareContract(const std::string& backend, ContractSource source, const Json& clauses,
                     const std::string& where) {
  if (!clauses.is_object()) throw Error(where + " must be a table");
  for (const auto& [key, value] : clauses.items()) {
    if (const std::string fault = FaultOfClause(key, value); !fault.empty())
      throw Error(fmt::format("{}: '{}' {}", where, key, fault));
  }
  const std::scoped_lock lock(contracts_mutex);
  Declared()[backend].try_emplace(source, Json::object()).first->second.update(clauses);
}

Json StatedClauses(const std::string& backend, ContractSource source) {
  const std::scoped_lock lock(contracts_mutex);
  const auto& sources = Declared()[backend];
  return sources.contains(source) ? sources.at(source) : Json::object();
}

void WithdrawContract(const std::string& backend, ContractSource source) {
  const std::scoped_lock lock(contracts_mutex);
  Declared()[backend].erase(source);
}

std::vector<std::string> ProjectsBackends() {
  const std::scoped_lock lock(contracts_mutex);
  std::vector<std::string> names;
  for (const auto& [name, sources] : Declared()) {
    if (sources.contains(ContractSource::kProject)) names.push_back(name);
  }
  return names;
}

oracles::Contract ContractOf(const std::string& backend) {
  const std::scoped_lock lock(contracts_mutex);
  Json clauses = Json::object();
  for (const auto& [source, stated] : Declared()[backend]) clauses.update(stated);
  if (clauses.contains("options")) clauses["options"] = Dump(clauses["options"]);
  return FromJson<oracles::Contract>(clauses);
}

Json ClausesForSplit(const oracles::Contract& contract) {
  const Json all = ToJson(contract);
  Json clauses = Json::object();
  for (const char* name : {"declines", "dtypes", "operators", "without_keywords"}) {
    if (!all[name].empty()) clauses[name] = all[name];
  }
  return clauses;
}

}  // namespace branchsmith::protocol
