#include "generators/operators/catalogue.h"

#include <algorithm>
#include <map>
#include <set>

namespace branchsmith::generators {
namespace {

// A lowering that more operators reach is met without being asked for.
constexpr std::size_t kFewOperators = 12;
// So that neighbours in the alphabet, which are much alike, do not come one after another.
constexpr std::uint64_t kPrimeStride = 7919;

}  // namespace

Catalogue::Catalogue(std::vector<CatalogueEntry> operators, std::vector<CatalogueEntry> rewrites)
    : operators_(std::move(operators)), rewrites_(std::move(rewrites)) {
  std::map<std::string, std::vector<std::pair<std::size_t, std::size_t>>> places;
  for (std::size_t entry = 0; entry < operators_.size(); ++entry) {
    for (std::size_t sample = 0; sample < operators_[entry].samples.size(); ++sample) {
      for (const std::string& name : operators_[entry].samples[sample].lowerings)
        places[name].emplace_back(entry, sample);
    }
  }
  for (const auto& [name, reaching] : places) {
    std::set<std::size_t> entries;
    for (const auto& [entry, sample] : reaching) entries.insert(entry);
    // Writes become their functional forms.
    if (entries.size() > kFewOperators || name.ends_with('_')) continue;
    auto turn = std::ranges::find(turns_, reaching, &Turn::places);
    if (turn == turns_.end()) turn = turns_.insert(turn, {reaching});
    turn->is_gradient = turn->is_gradient || name.ends_with("_backward");
  }
}

const Catalogue::Turn& Catalogue::TurnOf(const Rng& rng) const {
  return turns_[rng.turn() * kPrimeStride % Round()];
}

bool Catalogue::IsTurnOfGradient(const Rng& rng) const {
  return !turns_.empty() && TurnOf(rng).is_gradient;
}

Catalogue::Choice Catalogue::AnyOperator(Rng& rng) const {
  const CatalogueEntry& entry = operators_[rng.Below(operators_.size())];
  return {entry, entry.samples[rng.Below(entry.samples.size())]};
}

Catalogue::Choice Catalogue::OperatorInTurn(Rng& rng) const {
  if (turns_.empty()) return AnyOperator(rng);
  const auto [entry, sample] = rng.Pick(TurnOf(rng).places);
  return {operators_[entry], operators_[entry].samples[sample]};
}

}  // namespace branchsmith::generators
