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
    if (entries.size() <= kFewOperators && !name.ends_with('_') &&
        std::ranges::count(by_lowering_, reaching) == 0)
      by_lowering_.push_back(reaching);
  }
}

Catalogue::Choice Catalogue::AnyOperator(Rng& rng) const {
  const CatalogueEntry& entry = operators_[rng.Below(operators_.size())];
  return {entry, entry.samples[rng.Below(entry.samples.size())]};
}

Catalogue::Choice Catalogue::OperatorInTurn(Rng& rng) const {
  if (by_lowering_.empty()) return AnyOperator(rng);
  const auto [entry, sample] = rng.Pick(by_lowering_[rng.turn() * kPrimeStride % Round()]);
  return {operators_[entry], operators_[entry].samples[sample]};
}

}  // namespace branchsmith::generators
