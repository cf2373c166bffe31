// Programs for the tests: short ways to write one by hand, and drafts by number.
#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "generators/draft.h"
#include "generators/ir.h"

namespace branchsmith::generators {

inline constexpr Variable kX{0};
inline constexpr Variable kY{1};
inline constexpr Variable kZ{2};

inline Instruction Assign(Variable output, std::string_view key, std::vector<Operand> inputs,
                          Spelling spelling = Spelling::kFunction) {
  return {Apply{&OperatorByKey(key), spelling}, std::move(inputs), {output}};
}

inline Instruction Negate(Variable variable) { return Assign(variable, "neg", {variable}); }

inline Instruction If(Variable subject, std::string_view summary = "sum") {
  return {BeginIf{&OperatorByKey(summary)}, {subject}};
}

inline Instruction Returns(Variable result) { return {Return{}, {result}}; }

// A function of kX, called once for each of `arguments`. kX, kY and kZ are vectors of one size.
inline Program ProgramOf(Code code, const std::vector<Data>& arguments = {{1, 2}}) {
  Program program;
  program.variables.assign(3, Type::Tensor({kRows}));
  program.functions.push_back({.parameters = {kX}, .code = std::move(code)});
  for (const Data& data : arguments) program.calls.push_back({2, {data}});
  return program;
}

inline Variable AddVariable(Program& program, const Type& type) {
  program.variables.push_back(type);
  return {program.variables.size() - 1};
}

// The same 2,000 drafts every time, for claims about how often something occurs.
inline const std::vector<Program>& Drafts() {
  static const std::vector<Program> drafts = [] {
    const Policy policy;
    std::vector<Program> programs;
    for (std::uint64_t index = 0; index < 2000; ++index) {
      Rng rng(1, index);
      if (auto draft = Draft(rng, policy)) programs.push_back(std::move(*draft));
    }
    return programs;
  }();
  return drafts;
}

}  // namespace branchsmith::generators
