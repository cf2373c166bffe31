#include "oracles/oracle.h"

#include <algorithm>
#include <utility>

namespace branchsmith::oracles {
namespace {

std::vector<const Oracle*>& Registered() {
  static std::vector<const Oracle*> oracles;
  return oracles;
}

}  // namespace

OracleRegistration::OracleRegistration(Oracle oracle) : oracle_(std::move(oracle)) {
  Registered().push_back(&oracle_);
  std::ranges::stable_sort(Registered(), {}, &Oracle::concern);
}

OracleRegistration::~OracleRegistration() { std::erase(Registered(), &oracle_); }

bool Evidence::Concerns(Concern concern) const {
  const auto found = std::ranges::find(Registered(), oracle, &Oracle::name);
  return found != Registered().end() && (*found)->concern == concern;
}

std::string NameOfOracleFor(Region region) {
  const auto has_it = [&](const Oracle* each) { return std::ranges::count(each->regions, region); };
  return std::string((*std::ranges::find_if(Registered(), has_it))->name);
}

std::vector<Evidence> JudgeEvent(const EventPair& pair) {
  std::vector<Evidence> found;
  for (const Oracle* oracle : Registered()) {
    if (oracle->judge_event == nullptr) continue;
    for (const Evidence& evidence : oracle->judge_event(pair))
      found.emplace_back(evidence).oracle = oracle->name;
  }
  return found;
}

std::optional<Evidence> JudgeRun(const RunPair& pair) {
  for (const Oracle* oracle : Registered()) {
    std::optional<Evidence> found = oracle->judge_run ? oracle->judge_run(pair) : std::nullopt;
    if (!found) continue;
    found->oracle = oracle->name;
    return found;
  }
  return std::nullopt;
}

}  // namespace branchsmith::oracles
