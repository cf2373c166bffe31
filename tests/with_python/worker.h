// The worker of the tests that need one. Starting it takes seconds.
#pragma once

#include <cstdlib>
#include <string>

#include "harness/pool/worker.h"

namespace branchsmith {

inline pool::Worker& SharedWorker() {
  static const char* const python = std::getenv("BRANCHSMITH_PYTHON");
  static const Scratch scratch;
  static pool::Worker worker({python != nullptr ? python : "python3"}, scratch.path() / "worker",
                             [](const std::string&) {});
  return worker;
}

}  // namespace branchsmith
