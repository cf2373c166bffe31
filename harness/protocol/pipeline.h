// What is under test, and the one line by which requests, findings and reproducers name it:
//
//   pass(my_passes:fold) | random-split(add,mul) | inductor-triton(sm_80)
//
// A step is `pass`, `split`, `random-split` (these two with the supported operators, if they are
// listed) or `until-split` (the backend, stopped after its own split). backends/pipeline.py reads
// it.
#pragma once

#include <string>

namespace branchsmith::pool {

struct Pipeline {
  static Pipeline Parse(const std::string& text);
  void AddStep(const std::string& name, const std::string& argument);
  [[nodiscard]] std::string Text() const;
  // In any of its modes, or with Triton's interpreter.
  [[nodiscard]] bool IsInductor() const;
  // Whether `torch.compile(backend="...")` could ask for it without branchsmith.
  [[nodiscard]] bool HasNameInTorch() const;
  // The same steps before another backend.
  [[nodiscard]] std::string Before(const std::string& other) const { return steps + other; }

  std::string steps;    // each with the bar after it
  std::string backend;  // empty for the script's own
  std::string settings;
};

}  // namespace branchsmith::pool
