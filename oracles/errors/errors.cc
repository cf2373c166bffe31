#include "oracles/errors/errors.h"

#include <algorithm>
#include <cmath>

#include "oracles/oracle.h"

namespace branchsmith::oracles {
namespace {

constexpr const char* kNoError = "no error";
constexpr const char* kHangs = "process hangs when compiled";
constexpr const char* kOverrun = "a write outside a tensor's memory";
constexpr const char* kErrorsName = "type(error).__name__ if error is not None else 'no error'";

std::string Outcome(const Raised& raised) {
  return raised.type.empty() ? kNoError : raised.type + ": " + raised.message;
}

// Dynamo evaluates the program's Python itself, so its own errors are told apart by their words.
bool FailsOnSameError(const Raised& eager, const Raised& compiled) {
  return compiled.origin == Origin::kCompiler && compiled.cause == eager.type &&
         (compiled.type != "InternalTorchDynamoError" ||
          compiled.message.find(eager.message.substr(0, 100)) != std::string::npos);
}

// A generated kernel has only one way to raise.
bool IsKernelsBoundsCheck(const Raised& eager, const Raised& compiled) {
  return eager.type == "IndexError" && compiled.type == "RuntimeError" &&
         compiled.message.find("out of bounds") != std::string::npos;
}

std::string NextStep(const Site& site) {
  if (site.IsEnd()) return "ends";
  return site.IsCall() ? "calls " + site.name : "runs a backward pass";
}

}  // namespace

ErrorMatch MatchErrors(const Raised& eager, const Raised& compiled) {
  if (eager.type == compiled.type) return ErrorMatch::kSame;
  if (compiled.origin == Origin::kRefusal || compiled.origin == Origin::kDeclined ||
      compiled.origin == Origin::kSetup) {
    return ErrorMatch::kNotCompared;
  }
  const bool is_programs_own = compiled.origin == Origin::kWrapped ||
                               FailsOnSameError(eager, compiled) ||
                               IsKernelsBoundsCheck(eager, compiled);
  if (eager.type.empty() || !is_programs_own) return ErrorMatch::kDifferent;
  return std::ranges::count(compiled.bases, eager.type) > 0 ? ErrorMatch::kWrapped
                                                            : ErrorMatch::kReplaced;
}

Evidence DescribeErrors(const Site& site, const Raised& eager, const Raised& compiled) {
  std::string title = "raises " + compiled.type + " instead of " + eager.type;
  if (eager.type.empty()) title = "raises " + compiled.type + " only when compiled";
  if (compiled.type.empty()) title = "loses eager's " + eager.type;
  const std::string subject = site.IsCall() ? "call " : site.IsEnd() ? "script " : "backward pass ";
  return {.oracle = kErrors,
          .title = subject + title,
          .eager = Outcome(eager),
          .compiled = Outcome(compiled),
          .probe = {.expression = kErrorsName},
          .symptom = Symptom::kRaises,
          .error_types = {eager.type, compiled.type},
          .place = compiled.place,
          .root_cause = compiled.root_cause,
          .traceback = compiled.traceback};
}

std::string WhyNotCompared(const Raised& compiled) {
  const std::string why = compiled.origin == Origin::kRefusal
                              ? "the script asked torch to refuse this"
                          : compiled.origin == Origin::kDeclined ? "the backend declined a graph"
                                                                 : "the set-up is broken";
  return why + ": " + Outcome(compiled);
}

bool SameSite(const Site& eager, const Site& compiled) {
  return eager.kind == compiled.kind && eager.name == compiled.name;
}

Evidence DescribeEarlyEnd(const Site& eager, const Raised& raised) {
  return {.oracle = kErrors,
          .title = "script raises " + raised.type + " only when compiled",
          .eager = NextStep(eager),
          .compiled = Outcome(raised),
          .probe = {.expression = std::string("(event, ") + kErrorsName + ")"},
          .symptom = Symptom::kRaises,
          .error_types = {raised.type},
          .place = raised.place,
          .root_cause = raised.root_cause,
          .traceback = raised.traceback};
}

std::string DescribeDetour(const Site& eager, const Site& other) {
  return "the script " + NextStep(other) + " where its first eager run " + NextStep(eager);
}

Evidence DescribeCrash(const std::string& how) {
  return {.oracle = kErrors,
          .title = "process crashes when compiled (" + how + ")",
          .eager = "runs to the end",
          .compiled = "dies with " + how,
          .probe = {.expression = kErrorsName},
          .symptom = Symptom::kDies};
}

Evidence DescribeHang(double seconds) {
  return {.oracle = kErrors,
          .title = kHangs,
          .eager = "runs to the end",
          .compiled = "no answer after " + std::to_string(std::lround(seconds)) + " s",
          .probe = {.expression = kErrorsName},
          .symptom = Symptom::kDies};
}

bool IsHang(const Evidence& evidence) { return evidence.title.starts_with(kHangs); }

bool IsLostError(const Evidence& evidence) { return evidence.compiled == kNoError; }

bool IsCorruption(const Evidence& evidence) {
  return evidence.symptom == Symptom::kDies && evidence.compiled.ends_with(kOverrun);
}

// An error can end the comparison, so the compiled run calls the functions above itself.
const OracleRegistration kErrorsOracle({.name = kErrors, .concern = Concern::kErrors});

}  // namespace branchsmith::oracles
