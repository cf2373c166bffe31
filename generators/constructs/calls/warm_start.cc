// Dynamo forgets its code, as in a new process, and one thing changes. Guards no longer protect the
// call, so it is right only if the keys of the caches on disk have that thing.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

constexpr std::array kChanges = {"active_mode", "aliasing",          "new_dtype",   "new_number",
                                 "new_size",    "new_requires_grad", "new_strides", "sign_of_zero"};

bool ChangeWarmStart(Builder& b, Call& call) {
  const Construct& change = *ConstructNamed(b.rng().Pick(kChanges));
  if (b.policy().Excludes(change) || !change.next_call(b, call)) return false;
  call.changes.emplace_back("torch.compiler.reset()");
  return true;
}

const Registration kWarmStartConstruct({.weight = 30,
                                        .traits = kIsForCaches,
                                        .next_call = ChangeWarmStart});

}  // namespace
}  // namespace branchsmith::generators
