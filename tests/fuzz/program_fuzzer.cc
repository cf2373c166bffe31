// Any bytes are either refused, or a program that can be stored again and printed.
#include <cstdlib>

#include "generators/build/builder.h"
#include "generators/build/printer.h"
#include "generators/ir/encoding.h"
#include "generators/mutate/mutate.h"
#include "tests/fuzz/json_mutation.h"

namespace generators = branchsmith::generators;

// NOLINTBEGIN(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
  return branchsmith::fuzz::Mutate(data, size, room, seed, [](generators::Rng& rng) {
    const generators::Policy policy;
    return Encode(generators::Builder(rng, policy).Build());
  });
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  generators::Program program;
  try {
    program = generators::Decode({reinterpret_cast<const char*>(data), size});
  } catch (const generators::DecodeError&) {
    return 0;
  }
  if (generators::Decode(Encode(program)) != program) std::abort();
  if (Print(program, {}).source.empty()) std::abort();
  const generators::Policy policy;
  generators::Rng rng(0, size);
  const generators::Probe probe = [](const std::string&) { return generators::ProbeResult(); };
  if (Obeys(program, policy))
    Print(Mutate(program, &program, rng, policy, &probe), {.purpose = generators::Purpose::kProbe});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
