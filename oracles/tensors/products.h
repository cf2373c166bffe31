// Matrix products and convolutions, whose float32 factors torch's settings may permit a kernel to
// shorten to TF32 or bfloat16.
#pragma once

#include <string_view>

namespace branchsmith::oracles {

// Which of torch's settings governs an ATen operator: "matmul", "conv", "rnn", or none if empty.
std::string_view ProductFamilyOf(std::string_view operator_name);

// False for an argument that is only added, such as a bias or a mask.
bool IsFactor(std::string_view operator_name, std::string_view argument);

// The bits of the mantissa that "tf32" or "bf16" keeps; 0 for any other precision.
int MantissaBitsOf(std::string_view precision);

}  // namespace branchsmith::oracles
