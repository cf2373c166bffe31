#include "oracles/effects/random_streams.h"

namespace branchsmith::oracles {

std::optional<Evidence> FindStrayStream(const std::vector<std::string>& eager,
                                        const std::vector<std::string>& compiled,
                                        const std::string& backend) {
  const auto describe = [&](int stream, const std::string& name, const std::string& state) {
    return Evidence{
        .oracle = "effects",
        .title = name + " random generator is in another state after the call",
        .path = kStreamPath,
        .eager = eager[stream].empty() ? "leaves it alone" : "changes it",
        .compiled = compiled[stream].empty() ? "leaves it alone" : "changes it another way",
        .probe = {.expression = "hash(tuple(" + state + "))"}};
  };
  if (eager.at(1) != compiled.at(1)) return describe(1, "Python's", "random.getstate()[1]");
  if (eager[0] != compiled[0] && backend == "eager") {
    return describe(0, "torch's", "torch.get_rng_state().tolist()");
  }
  return std::nullopt;
}

}  // namespace branchsmith::oracles
