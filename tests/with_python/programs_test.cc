// The generator against a real torch.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "generators/build/apply.h"
#include "generators/build/printer.h"
#include "generators/build/snippet.h"
#include "generators/build/variety.h"
#include "generators/generate.h"
#include "generators/ir/encoding.h"
#include "generators/ir/slices.h"
#include "generators/strings.h"
#include "harness/fuzz/catalogue.h"
#include "harness/fuzz/runner.h"
#include "tests/with_python/worker.h"

namespace branchsmith::generators {
namespace {

const Probe& EagerRun() {
  static const Probe probe = fuzz::ProbeOn(SharedWorker());
  return probe;
}

Policy WithCatalogue(Policy policy) {
  static const auto catalogue =
      fuzz::WithCatalogue({.dense_percent = 100}, SharedWorker(), [](const std::string& missing) {
        ADD_FAILURE() << missing;
      }).catalogue;
  policy.catalogue = catalogue;
  policy.options = {"_functorch.", "_inductor."};
  return policy;
}

void ExpectValid(const Program& program) {
  EXPECT_EQ(EagerRun()(Print(program, {}).source).error, "") << Print(program, {}).source;
  const Script script = Print(program, {.purpose = Purpose::kProbe});
  std::map<int, std::set<bool>> ways;
  for (const BranchSample& sample : EagerRun()(script.source).samples) {
    const auto [statement, index] = script.conditions.at(sample.condition);
    const Condition& condition = Flatten(program.statements)[statement]->conditions[index];
    ways[sample.condition].insert(sample.value > condition.threshold);
  }
  EXPECT_EQ(ways.size(), script.conditions.size()) << script.source;
  for (const auto& [condition, taken] : ways) EXPECT_EQ(taken.size(), 2U) << script.source;
}

// One use of the row, and an assertion that its result has the type that the generator expects.
std::optional<std::string> CheckedUse(const Operator& op, Form form, Rng rng) {
  const Policy policy;
  Builder b(rng, policy);
  const std::optional<Applied> applied = Apply(b, op, form);
  if (!applied) return std::nullopt;
  const Type type = b[applied->result].type;
  std::string check = fmt::format("assert $x.dtype == {} and $x.dim() == {}", Spelled(type.dtype),
                                  type.shape.size());
  for (std::size_t dim = 0; dim < type.shape.size(); ++dim) {
    const int size = type.shape[dim] == kRows ? b.palette().rows : type.shape[dim];
    if (size >= 0) check += fmt::format(" and $x.shape[{}] == {}", dim, size);
  }
  Snippet(b).With("x", applied->result).Write(check);
  b.EndStatements();
  b.AddCallWithNewValues();
  return Print(std::move(b).Take(), {.purpose = Purpose::kProbe}).source;
}

TEST(Programs, EveryRowRunsInEverySpellingAndYieldsItsType) {
  constexpr int kDraws = 2;
  std::uint64_t stream = 0;
  for (const Operator& op : Operators()) {
    for (const Form form :
         {kFunction, kNnFunction, kMethod, kInPlace, kOut, kExpression, kStatement}) {
      if ((op.forms & form) == 0) continue;
      int written = 0;
      for (int tries = 0; written < kDraws && tries < 10 * kDraws; ++tries) {
        const std::optional<std::string> source = CheckedUse(op, form, Rng(1, ++stream));
        if (!source) continue;
        ++written;
        EXPECT_EQ(EagerRun()(*source).error, "") << *source;
      }
      EXPECT_EQ(written, kDraws) << op.name << " in the form " << form;
    }
  }
}

TEST(Programs, EveryConstructSurvivesIntoValidPrograms) {
  std::uint64_t index = 0;
  for (const Construct& construct : Constructs()) {
    const std::string name(construct.name);
    try {
      const Program program =
          Generate({2, ++index}, WithCatalogue({.focus = {name}}), EagerRun()).program;
      EXPECT_TRUE(ConstructsIn(program).contains(name)) << name;
      ExpectValid(program);
    } catch (const std::runtime_error& error) {
      // An older torch lacks what some are about. The one that the project pins has it all.
      EXPECT_TRUE(Has(error.what(), "AttributeError: module 'torch")) << error.what();
      EXPECT_FALSE(SharedWorker().facts().at("torch").starts_with("2.14.")) << error.what();
    }
  }
}

void ExpectValidThroughGenerations(const Policy& policy) {
  Program program = Generate({3, 0}, policy, EagerRun()).program;
  int discarded = 0;
  constexpr int kGenerations = 60;
  for (std::uint64_t index = 1; index <= kGenerations; ++index) {
    const Program donor = Generate({3, index}, policy, EagerRun()).program;
    const Generated child = Evolve(Decode(Encode(program)), index % 2 == 0 ? &donor : nullptr,
                                   {4, index}, policy, EagerRun());
    discarded += child.discarded;
    program = child.program;
    ExpectValid(program);
  }
  EXPECT_LT(discarded, kGenerations / 4);
}

TEST(Programs, StayValidThroughGenerationsOfMutationAndCrossover) {
  ExpectValidThroughGenerations({});
}

TEST(DensePrograms, StayValidThroughGenerationsOfMutationAndCrossover) {
  ExpectValidThroughGenerations(WithCatalogue({.dense_percent = 100}));
}

TEST(DensePrograms, HaveMutantsThatReadOrReturnWhatTheyWrite) {
  const Policy policy =
      WithCatalogue({.focus = {"write_then_read", "indexing"}, .dense_percent = 100});
  int writes = 0;
  for (std::uint64_t index = 0; index < 60; ++index) {
    const Program parent = Generate({7, index}, policy, EagerRun()).program;
    const Program mutant = Evolve(parent, nullptr, {8, index}, policy, EagerRun()).program;
    std::set<Id> used(mutant.results.begin(), mutant.results.end());
    for (const Statement& statement : std::views::reverse(mutant.statements)) {
      const std::vector<Mention> mentions = Mentions(statement.text);
      if (policy.focus.contains(statement.construct) && BoundBy(statement).empty()) {
        ++writes;
        const Id target = mentions.front().variable;
        EXPECT_TRUE(used.contains(target) || mutant.variables[target].home != Home::kLocal)
            << Print(mutant, {.purpose = Purpose::kDescribing}).source;
      }
      for (const Mention& each : mentions) used.insert(each.variable);
    }
  }
  EXPECT_GT(writes, 10);
}

TEST(DensePrograms, AreMostOfThoseForABackendAndHaveManyInputs) {
  Policy policy = WithCatalogue({});
  policy.AimAtBackend();
  constexpr std::uint64_t kPrograms = 240;
  std::uint64_t with_many_inputs = 0;
  std::uint64_t with_gradients = 0;
  for (std::uint64_t index = 0; index < kPrograms; ++index) {
    const Program program = Generate({5, index}, policy, EagerRun()).program;
    EXPECT_EQ(Decode(Encode(program)), program);
    with_many_inputs += program.IsDense() && program.calls.size() >= 16 ? 1 : 0;
    with_gradients += program.has_backward ? 1 : 0;
  }
  EXPECT_GT(with_many_inputs, kPrograms / 2);
  EXPECT_GT(with_gradients, kPrograms * 45 / 100);
}

TEST(DensePrograms, TakeFewProbesWhenStatementsNest) {
  constexpr int kMostProbes = 3000;
  Policy policy{.dense_percent = 100};
  policy.variety = std::make_shared<Variety>();
  for (const Construct& each : Constructs()) {
    if (each.statement != nullptr && each.name != "write_through_view")
      policy.without.emplace(each.name);
  }
  int probes = 0;
  const Probe counting = [&](const std::string& source) {
    if (++probes > kMostProbes) throw std::runtime_error("it does not come to an end");
    return EagerRun()(source);
  };
  for (std::uint64_t index = 0; index < 10; ++index)
    EXPECT_TRUE(Generate({6, index}, policy, counting).program.IsDense());
}

TEST(DensePrograms, SplitNoLongTensorIntoPieces) {
  const Policy policy{.focus = {"split_cat"}, .has_blocks = true, .dense_percent = 100};
  int splits = 0;
  for (std::uint64_t index = 0; index < 30; ++index) {
    const Program program = Generate({6, index}, policy, EagerRun()).program;
    for (const Statement& statement : program.statements) {
      if (!Has(statement.text, "split(") && !Has(statement.text, "unbind")) continue;
      ++splits;
      for (const auto& [id, binds] : Mentions(statement.text)) {
        for (const int size : program.variables[id].type.shape)
          EXPECT_TRUE(binds || size <= 300) << statement.text;
      }
    }
  }
  EXPECT_GT(splits, 10);
}

TEST(DensePrograms, HaveSizesAroundBlocksForAGpu) {
  const auto count_wide = [](bool has_blocks) {
    const Policy policy{.has_blocks = has_blocks, .dense_percent = 100};
    const auto is_wide = [](const Variable& each) {
      return each.home == Home::kArgument && std::ranges::any_of(each.type.shape, [](int size) {
               return size == 255 || size == 257 || size == 513 || size == 1023;
             });
    };
    int count = 0;
    for (std::uint64_t index = 0; index < 20; ++index) {
      const Program program = Generate({5, index}, policy, EagerRun()).program;
      count += std::ranges::any_of(program.variables, is_wide) ? 1 : 0;
    }
    return count;
  };
  EXPECT_GT(count_wide(true), count_wide(false) + 1);
}

}  // namespace
}  // namespace branchsmith::generators
