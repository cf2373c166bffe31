#include "generators/generate.h"

#include <algorithm>
#include <stdexcept>

#include "generators/build/builder.h"
#include "generators/build/calibrate.h"
#include "generators/build/python_traits.h"
#include "generators/mutate/mutate.h"

namespace branchsmith::generators {
namespace {

constexpr double kStatementsOfOverhead = 6;

Generated FirstThatRuns(const std::function<Program(int discarded)>& draft, Rng& rng,
                        const Policy& policy, const Probe& probe) {
  Generated made;
  for (; made.discarded < policy.max_drafts; ++made.discarded) {
    // Redrafting costs far less than an eager run, and a --focus may be met by few drafts.
    int tries = 0;
    do {
      made.program = draft(made.discarded + tries);
    } while (!Obeys(made.program, policy) && ++tries < policy.max_unfocused_drafts);
    if (tries == policy.max_unfocused_drafts) {
      throw std::runtime_error("no program has what --focus asks for, with the other options");
    }
    const Calibration calibration = Calibrate(made.program, probe, rng, policy);
    made.probes += calibration.probes;
    made.repairs.insert(made.repairs.end(), calibration.repairs.begin(), calibration.repairs.end());
    // Dynamo does not look at a frame without tensors.
    const auto is_tensor = [&](const Mention& mention) {
      return made.program.variables[mention.variable].type.IsTensor();
    };
    if (calibration.succeeded && Obeys(made.program, policy) &&
        std::ranges::any_of(Mentions(made.program.statements), is_tensor))
      return made;
  }
  throw std::runtime_error(made.repairs.empty()
                               ? "no program can be written with these operators and dtypes"
                               : "generated programs keep failing eagerly: " + made.repairs.back());
}

Program Fresh(Rng& rng, const Policy& policy, const Probe& probe) {
  return Builder(rng, policy, DrawsDense(rng, policy) ? &probe : nullptr).Build();
}

// A dense program is drafted statement by statement instead, since each has to be run.
Program LeastTried(const std::function<Program()>& draft, const Policy& policy) {
  Program best = draft();
  if (!policy.variety || policy.dense_percent > 0 || best.IsDense()) return best;
  double most = 0;
  for (int left = policy.competing_drafts; left > 0; --left) {
    Program each = draft();
    if (!Obeys(each, policy)) continue;
    // The time to compile a program, and to reduce it, goes with its length.
    const double novelty =
        policy.variety->TotalNoveltyOf(PythonTraitsOf(each)) /
        (kStatementsOfOverhead + static_cast<double>(Flatten(each.statements).size()));
    if (novelty <= most) continue;
    most = novelty;
    best = std::move(each);
  }
  policy.variety->Count(PythonTraitsOf(best), 1);
  return best;
}

}  // namespace

Generated Generate(Rng rng, const Policy& policy, const Probe& probe) {
  const auto draft = [&](int) {
    return LeastTried([&] { return Fresh(rng, policy, probe); }, policy);
  };
  return FirstThatRuns(draft, rng, policy, probe);
}

Generated Evolve(const Program& parent, const Program* donor, Rng rng, const Policy& policy,
                 const Probe& probe) {
  // Fall back to a fresh program: the policy may forbid everything in a parent from another run.
  constexpr int kMaxMutants = 3;
  const auto draft = [&](int discarded) {
    return LeastTried(
        [&] {
          return discarded < kMaxMutants ? Mutate(parent, donor, rng, policy, &probe)
                                         : Fresh(rng, policy, probe);
        },
        policy);
  };
  return FirstThatRuns(draft, rng, policy, probe);
}

}  // namespace branchsmith::generators
