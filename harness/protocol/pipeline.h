// What is under test: a target, and the steps before it. Findings, reproducers and stored files
// name it by one line, which is parsed only here:
//
//   pass(my_passes:fold) | random-split(add,mul) | inductor-triton(sm_80)
//
// A step is `pass`, `split`, `random-split` (these two with the supported operators, if they are
// listed) or `until-split` (the backend, stopped after its own split).
#pragma once

#include <array>
#include <string>
#include <vector>

#include "harness/protocol/target.h"
#include "harness/records.h"
#include "oracles/trace/event.h"

namespace branchsmith::protocol {

struct Pipeline {
  // The module below branchsmith.backends that builds it, if it is ours; its name; its argument.
  using Part = std::array<std::string, 3>;

  static Pipeline Parse(const std::string& text);

  [[nodiscard]] bool HasSteps() const { return parts.size() > 1; }
  // Whether nothing comes after capture, so that eager's own kernels run.
  [[nodiscard]] bool IsExact() const {
    return !HasSteps() && target.stage == Stage::kCapture && !target.is_front_end;
  }
  // Whether `torch.compile(backend=...)` could ask for it without branchsmith.
  [[nodiscard]] bool IsInTorch() const { return !HasSteps() && target.is_in_torch; }
  // Whether its backend could leave graphs to eager without being meant to.
  [[nodiscard]] bool MayFallBack() const;
  [[nodiscard]] oracles::Promises Promises() const;
  // As it is built: with its backend's contract as that now stands, the contract's options beneath
  // its own, and a part "import" for each module that it needs first.
  [[nodiscard]] Pipeline UnderContract() const;

  // Each changes one thing. A step is added after the others.
  [[nodiscard]] Pipeline WithStep(const std::string& name, const std::string& argument) const;
  [[nodiscard]] Pipeline WithTarget(const std::string& name, const std::string& setting = "") const;
  [[nodiscard]] Pipeline WithOptions(const Json& options) const;  // beside those that it has
  [[nodiscard]] Pipeline WithoutSteps() const;

  std::string text;
  std::vector<Part> parts = {Part()};  // the steps and then the target
  Target target;
  oracles::Contract contract;  // only UnderContract fills it
  BRANCHSMITH_FIELDS(text, parts, target, contract)
};

}  // namespace branchsmith::protocol
