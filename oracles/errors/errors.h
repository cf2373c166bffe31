// The `errors` oracle: one side raises, crashes, hangs or goes another way, and the other does not.
#pragma once

#include <cstdint>
#include <string>

#include "oracles/evidence.h"
#include "oracles/trace/event.h"

namespace branchsmith::oracles {

inline constexpr const char* kErrors = "errors";

enum class ErrorMatch : std::uint8_t {
  kSame,         // neither raised, or both raised the same type
  kWrapped,      // the compiler wrapped eager's error in a subclass of its type
  kReplaced,     // it wrapped it in an unrelated type, which the script's handlers will miss
  kNotCompared,  // the compiler was asked to refuse, the backend declined, or a tool is missing
  kDifferent,
};

ErrorMatch MatchErrors(const Raised& eager, const Raised& compiled);

// For kDifferent.
Evidence DescribeErrors(const Site& site, const Raised& eager, const Raised& compiled);
// For kNotCompared.
std::string WhyNotCompared(const Raised& compiled);

// Whether both sides have come to the same event.
bool SameSite(const Site& eager, const Site& compiled);
// The compiled side has ended with `raised` where the eager side goes on to `eager`.
Evidence DescribeEarlyEnd(const Site& eager, const Raised& raised);
std::string DescribeDetour(const Site& eager, const Site& other);

// `how` is a signal's name or an exit status.
Evidence DescribeCrash(const std::string& how);
Evidence DescribeHang(double seconds);

bool IsHang(const Evidence& evidence);
// Whether only eager raises.
bool IsLostError(const Evidence& evidence);
// Whether the process was ended because a kernel had written where it must not.
bool IsCorruption(const Evidence& evidence);

}  // namespace branchsmith::oracles
