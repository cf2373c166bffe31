// What the driver itself can say about where and when a measurement is made.
#pragma once

#include "harness/pool/worker.h"

namespace branchsmith::bench {

// The processor, the threads, the date, and the commit of the working folder if it has one.
pool::Facts MachineInfo();

}  // namespace branchsmith::bench
