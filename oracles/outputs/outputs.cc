// The `outputs` oracle: results and gradients. trace/structure.cc finds where they differ, and
// tensors/numeric.cc judges whether rounding explains a tensor's values.
#include "oracles/oracle.h"

namespace branchsmith::oracles {

const OracleRegistration kOutputsOracle({.name = "outputs",
                                         .concern = Concern::kResults,
                                         .regions = {Region::kResult, Region::kGradient}});

}  // namespace branchsmith::oracles
