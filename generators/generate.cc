#include "generators/generate.h"

#include <stdexcept>

#include "generators/calibrate.h"
#include "generators/check.h"
#include "generators/construct.h"
#include "generators/control_flow.h"
#include "generators/draft.h"
#include "generators/printer.h"

namespace branchsmith::generators {

Generated Generate(std::uint64_t seed, std::uint64_t index, const std::string& backend,
                   const Probe& probe) {
  const Policy policy;
  Rng rng(seed, index);
  Generated generated;
  std::string last_error;
  while (std::ssize(generated.discarded) < policy.max_drafts) {
    std::optional<Program> draft = Draft(rng, policy);
    if (!draft) {
      generated.discarded.emplace_back("cannot be made exact");
      continue;
    }
    Program& program = *draft;
    if (const std::string error = Calibrate(program, probe, rng, policy); !error.empty()) {
      generated.discarded.emplace_back("fails eagerly");
      last_error = error;
      continue;
    }
    if (const std::string violation = FirstViolation(program); !violation.empty()) {
      generated.discarded.push_back(violation);
      continue;
    }
    generated.source = Print(program, backend).source;
    for (const Construct& construct : Constructs()) {
      if (construct.is_in(program)) generated.constructs.emplace_back(construct.name);
    }
    generated.branches = static_cast<int>(Branches(program).size());
    generated.depth = BranchDepth(program);
    return generated;
  }
  throw std::runtime_error("generated programs keep failing eagerly: " + last_error);
}

}  // namespace branchsmith::generators
