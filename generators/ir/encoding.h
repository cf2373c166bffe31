// A program as one line of JSON, which is how libFuzzer and the corpus hold it.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "generators/ir/ir.h"

namespace branchsmith::generators {

inline constexpr int kProgramFormat = 2;

struct DecodeError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

std::string Encode(const Program& program);

// Throws DecodeError unless the text is a program that can be printed and mutated.
Program Decode(std::string_view text);

}  // namespace branchsmith::generators
