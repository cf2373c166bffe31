// What the driver spends on one program. fuzz_speed.py measures a whole campaign.
#include <benchmark/benchmark.h>

#include <vector>

#include "generators/build/builder.h"
#include "generators/build/printer.h"
#include "generators/ir/encoding.h"
#include "generators/mutate/mutate.h"

namespace branchsmith::generators {
namespace {

Program DraftNumber(std::uint64_t index) {
  static const Policy policy;
  Rng rng(0, index);
  return Builder(rng, policy).Build();
}

template <typename Step>
void OverDrafts(benchmark::State& state, Step step) {
  std::vector<Program> drafts(128);
  for (std::size_t index = 0; index < drafts.size(); ++index) drafts[index] = DraftNumber(index);
  std::size_t index = 0;
  for ([[maybe_unused]] auto _ : state) {
    ++index;
    auto result = step(drafts[index % drafts.size()], drafts[index * 7 % drafts.size()], index);
    benchmark::DoNotOptimize(result);
  }
}

void Drafting(benchmark::State& state) {
  OverDrafts(state, [](auto&, auto&, std::size_t index) { return DraftNumber(index); });
}

void Printing(benchmark::State& state) {
  OverDrafts(state, [](const Program& program, auto&, auto) { return Print(program, {}); });
}

void EncodingAndDecoding(benchmark::State& state) {
  OverDrafts(state, [](const Program& program, auto&, auto) { return Decode(Encode(program)); });
}

void Mutating(benchmark::State& state) {
  const Policy policy;
  OverDrafts(state, [&](const Program& parent, const Program& donor, std::size_t index) {
    Rng rng(1, index);
    return Mutate(parent, state.range(0) != 0 ? &donor : nullptr, rng, policy);
  });
}

BENCHMARK(Drafting);
BENCHMARK(Printing);
BENCHMARK(EncodingAndDecoding);
BENCHMARK(Mutating)->ArgName("crossover")->Arg(0)->Arg(1);

}  // namespace
}  // namespace branchsmith::generators
