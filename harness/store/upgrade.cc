#include "harness/store/upgrade.h"

#include <sstream>

#include "harness/records.h"

namespace branchsmith::store {

void Upgrade(triage::Case& stored) {
  RefuseHugeCounts(stored);
  constexpr std::string_view kType = "NotImplementedError";
  const std::string& why = stored.why;
  if (stored.IsDeclined() || !why.starts_with("the backend declined")) return;
  const std::size_t type = why.rfind(kType);
  const std::size_t reason =
      type == why.npos ? 0 : why.find_first_not_of(": ", type + kType.size());
  stored.declined = reason == why.npos ? triage::kNoReason : why.substr(reason);
}

void Upgrade(triage::Finding& stored) {
  using enum oracles::Symptom;
  RefuseHugeCounts(stored);
  oracles::Evidence& evidence = stored.evidence;
  const std::string& symptom = stored.cause.symptom;
  if (evidence.symptom != kOther) return;
  if (symptom.find('\n') != symptom.npos) {
    stored.cause.kind = symptom.starts_with("process ") ? kDies : kRaises;
    // Take every word of the title as an error type; those that are not match nothing.
    std::istringstream words(evidence.title);
    for (std::string word; words >> word;) evidence.error_types.push_back(word);
    // Such errors are now told apart by the class that lacks the attribute.
    if (symptom.find("has no attribute") != symptom.npos && stored.cause.kind == kRaises) {
      evidence.symptom = kRaises;
      stored.cause.symptom = triage::SymptomOf(evidence);
    }
  } else if (symptom.ends_with("shares memory differently")) {
    stored.cause.kind = kSharing;
  }
  evidence.symptom = stored.cause.kind;
}

}  // namespace branchsmith::store
