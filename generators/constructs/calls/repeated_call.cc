// The same call again, which must neither compile again nor reuse a result.
#include "generators/build/builder.h"

namespace branchsmith::generators {
namespace {

bool ChangeRepeatedCall(Builder& /*b*/, Call& /*call*/) { return true; }

const Registration kRepeatedCallConstruct({.name = "repeated_call",
                                           .family = "calls",
                                           .weight = 3,
                                           .traits = kIsPredictable | kIsBasic,
                                           .next_call = ChangeRepeatedCall});

}  // namespace
}  // namespace branchsmith::generators
