#include "generators/operators/catalogue.h"

#include <map>
#include <set>
#include <tuple>

#include "generators/operators/operators.h"

namespace branchsmith::generators {
namespace {

constexpr std::size_t kFewOperators = 12;
constexpr int kByLoweringPercent = 65;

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
    // Writes become their functional forms, and our own table sees to what it has.
    const std::string_view own = std::string_view(name).substr(name.find('.') + 1);
    if (entries.size() <= kFewOperators && !name.ends_with('_') && !OperatorNames().contains(own))
      by_lowering_.push_back(reaching);
  }
}

Catalogue::Choice Catalogue::DrawOperator(Rng& rng) const {
  std::size_t entry = rng.Below(operators_.size());
  std::size_t sample = rng.Below(operators_[entry].samples.size());
  if (!by_lowering_.empty() && rng.Percent(kByLoweringPercent))
    std::tie(entry, sample) = rng.Pick(rng.Pick(by_lowering_));
  return {operators_[entry], operators_[entry].samples[sample]};
}

}  // namespace branchsmith::generators
