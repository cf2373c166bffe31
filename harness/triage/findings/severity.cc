#include "harness/triage/findings/severity.h"

#include <algorithm>

#include "harness/protocol/target.h"
#include "oracles/errors/errors.h"

namespace branchsmith::triage {
namespace {

using oracles::Concern;
using oracles::Symptom;

Severity SeverityOfError(const oracles::Evidence& evidence) {
  if (oracles::IsCorruption(evidence)) return Severity::kHigh;
  return oracles::IsLostError(evidence) ? Severity::kMedium : Severity::kLoud;
}

// Dynamo goes wrong at a construct, unless the script has none to speak of. An exported program
// keeps none.
bool IsAboutConstruct(const Finding& finding) {
  return finding.stage == Stage::kCapture && !finding.cause.features.empty() &&
         finding.cause.basis != Cause::Basis::kGraph &&
         !protocol::TargetNamed(finding.evidence.site.backend).is_front_end;
}

}  // namespace

Severity SeverityOf(const Finding& finding) {
  const oracles::Evidence& evidence = finding.evidence;
  if (evidence.IsError()) return SeverityOfError(evidence);
  // These cost time, and change no result.
  if (finding.is_ratchet || evidence.Concerns(Concern::kBreaks) || evidence.probe.limit >= 0)
    return Severity::kLow;
  if (evidence.Concerns(Concern::kGuards)) return Severity::kMedium;
  if (evidence.symptom == Symptom::kStrides || evidence.is_about_special_values ||
      evidence.is_slight || finding.cause.situation.contains("special values"))
    return Severity::kLow;
  if (evidence.symptom == Symptom::kSharing || evidence.symptom == Symptom::kRandomState)
    return Severity::kMedium;
  if (IsAboutConstruct(finding)) return Severity::kMedium;
  const bool is_in_numbers = evidence.symptom == Symptom::kValue ||
                             evidence.symptom == Symptom::kReusedResult || evidence.is_in_tensor;
  return is_in_numbers ? Severity::kHigh : Severity::kMedium;
}

void PutWorstFirst(std::vector<Finding>& findings) {
  std::ranges::stable_sort(findings, {}, SeverityOf);
}

}  // namespace branchsmith::triage
