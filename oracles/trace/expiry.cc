#include "oracles/trace/expiry.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

namespace branchsmith::oracles {
namespace {

// Results expire within a step, and no step has as many. Without CUDA graphs none ever does.
constexpr std::size_t kMostLive = 1 << 16;

}  // namespace

std::vector<int> Expiry::NewNodes(const Snapshot& eager, const Comparison& comparison) const {
  std::vector<int> nodes;
  for (int node = 0; node < std::ssize(eager.nodes); ++node) {
    const bool is_paired = eager.nodes[node].kind == Kind::kTensor && comparison.partner[node] >= 0;
    if (is_paired && eager.TensorAt(node).serial > newest_) nodes.push_back(node);
  }
  return nodes;
}

void Expiry::Pair(const Snapshot& eager, const Snapshot& compiled, const Comparison& comparison,
                  int call) {
  for (const int node : NewNodes(eager, comparison)) {
    const int serial = eager.TensorAt(node).serial;
    std::string name = eager.Path(node);
    // A gradient's path names a call already.
    if (name.find(" of call ") == std::string::npos) name += " of call " + std::to_string(call);
    live_.push_back({serial, compiled.TensorAt(comparison.partner[node]).serial, std::move(name)});
    newest_ = std::max(newest_, serial);
  }
  while (live_.size() > kMostLive) live_.pop_front();
}

std::vector<int> Expiry::HandedOutAgain(const Snapshot& eager, const Snapshot& compiled,
                                        const Comparison& comparison) const {
  std::vector<int> again;
  for (const int node : NewNodes(eager, comparison)) {
    const Region region = eager.nodes[node].region;
    if (region != Region::kResult && region != Region::kGradient) continue;
    const int serial = compiled.TensorAt(comparison.partner[node]).serial;
    if (std::ranges::count(live_, serial, &Partners::compiled) > 0) again.push_back(serial);
  }
  return again;
}

bool Expiry::Expire(std::span<const int> compiled) {
  if (compiled.empty()) return false;
  const std::unordered_set<int> serials(compiled.begin(), compiled.end());
  return std::erase_if(live_, [&](const Partners& partners) {
           const bool expires = partners.compiled >= 0 && serials.contains(partners.compiled);
           if (expires) expired_.try_emplace(partners.eager, partners.name);
           return expires;
         }) > 0;
}

bool Expiry::Hide(Snapshot& eager) const {
  bool has_hidden = false;
  for (Node& node : eager.nodes) {
    if (node.kind != Kind::kTensor || !expired_.contains(eager.tensors[node.link].serial)) continue;
    node.kind = Kind::kSkipped;
    has_hidden = true;
  }
  return has_hidden;
}

bool Expiry::Hide(std::vector<EarlierResult>& eager) const {
  return std::erase_if(eager, [&](const auto& old) { return expired_.contains(old.serial); }) > 0;
}

std::string Expiry::FindRead(std::span<const int> used) const {
  for (const int serial : used) {
    if (const auto found = expired_.find(serial); found != expired_.end()) return found->second;
  }
  return {};
}

}  // namespace branchsmith::oracles
