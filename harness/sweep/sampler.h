// Reads OpInfo in a worker of its own, since importing it changes torch's settings. Thread-safe.
#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "harness/pool/worker.h"

namespace branchsmith::sweep {

class Sampler {
 public:
  // Throws Error if OpInfo cannot be read.
  Sampler(const std::string& python, const pool::Notify& notify);

  [[nodiscard]] const std::vector<protocol::ListedOperator>& operators() const {
    return operators_;
  }
  // Without a dtype, the inputs that must raise an error.
  std::vector<protocol::OperatorSample> SamplesOf(int number, const std::string& dtype);

 private:
  std::mutex mutex_;
  Scratch scratch_;
  pool::Worker worker_;
  std::vector<protocol::ListedOperator> operators_;
};

}  // namespace branchsmith::sweep
