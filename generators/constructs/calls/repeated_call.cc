// The same call again, which must neither compile again nor reuse a result.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool ChangeRepeatedCall(Builder& /*b*/, Call& /*call*/) { return true; }

const Registration kRepeatedCallConstruct({.weight = 3,
                                           .traits = kIsPredictable | kIsBasic,
                                           .next_call = ChangeRepeatedCall});

}  // namespace
}  // namespace branchsmith::generators
