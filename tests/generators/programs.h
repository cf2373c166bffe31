// Programs for the tests.
#pragma once

#include <rapidcheck.h>

#include <set>

#include "generators/build/builder.h"
#include "generators/strings.h"

namespace branchsmith::generators {

inline Program Drafted(std::uint64_t index, const Policy& policy = {}) {
  Rng rng(0, index);
  return Builder(rng, policy).Build();
}

// At full size, or the first cases would all be near 0.
inline std::uint64_t AnyIndex() {
  return *rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>());
}

// The arguments are 0 (x) and 1 (count), the global is 2 (total), and the locals are 3 and 4 (t).
inline Program WithStatements(Block statements, std::vector<Id> results = {0}) {
  const Type tensor = Type::Tensor(Dtype::kFloat32, {kRows});
  return {.variables = {{"x", tensor, Home::kArgument, "$DATA", Flavour::kTies, 1, true},
                        {"count", {"int"}, Home::kArgument, "2"},
                        {"total", {"int"}, Home::kGlobal, "0"},
                        {"t", tensor},
                        {"t", tensor}},
          .statements = std::move(statements),
          .results = std::move(results),
          .calls = {{.values = 1, .rows = 2}}};
}

// The arguments are 0 (x) and 1 (y), and 2 to 5 are locals.
inline Program DenseWith(Block statements, std::vector<Id> results) {
  const Type tensor = Type::Tensor(Dtype::kFloat32, {3, 17});
  const Variable local{"t", tensor};
  return {.variables = {{"x", tensor, Home::kArgument, "$DATA", Flavour::kPlain, 1, true},
                        {"y", tensor, Home::kArgument, "$DATA", Flavour::kPlain, 2, true},
                        local,
                        local,
                        local,
                        local},
          .statements = std::move(statements),
          .results = std::move(results),
          .calls = {{.values = 1, .rows = 0, .inputs = Inputs::kOrdinary},
                    {.values = 2, .inputs = Inputs::kNanLast},
                    {.values = 3, .inputs = Inputs::kTies}}};
}

inline std::vector<Code> TextsOf(const Program& program) {
  std::vector<Code> texts;
  for (const Statement& statement : program.statements) texts.push_back(statement.text);
  return texts;
}

inline Statement Plain(Code text) { return {.text = std::move(text)}; }

inline Statement IfSum(Block taken) {
  return {
      "branch", false, "if $MEASURE$0.sum()$THRESHOLD:\n    $BRANCH", {std::move(taken)}, {{">"}}};
}

// Checks invariant 1 by other means than the builder's and the edits': every read of a local comes
// after a line that binds it.
inline bool DefinesBeforeReading(const Program& program, const Block& block, std::set<Id> defined,
                                 std::set<Id>* after = nullptr) {
  for (const Statement& statement : block) {
    auto nested = statement.blocks.begin();
    for (const std::string_view line : Split(statement.text, '\n')) {
      const std::vector<Mention> mentions = Mentions(line);
      for (const auto& [id, binds] : mentions) {
        if (!binds && program.variables[id].home == Home::kLocal && !defined.contains(id))
          return false;
      }
      for (const Mention& mention : mentions) defined.insert(mention.variable);
      const std::optional<BlockKind> kind = BlockKindOf(line);
      std::set<Id>* const leaks_into = kind == BlockKind::kOpen ? &defined : nullptr;
      if (kind && !DefinesBeforeReading(program, *nested++, defined, leaks_into)) return false;
    }
  }
  if (after != nullptr) *after = defined;
  return true;
}

inline bool IsWellScoped(const Program& program) {
  Block all = program.statements;
  for (const Id result : program.results) all.push_back(Plain(Read(result)));
  return DefinesBeforeReading(program, all, {});
}

}  // namespace branchsmith::generators
