#include "generators/draft.h"

#include "generators/builder.h"
#include "generators/edits.h"
#include "generators/exactness.h"

namespace branchsmith::generators {

std::optional<Program> Draft(Rng& rng, const Policy& policy) {
  Program program = Builder(rng, policy).Build();
  DropUnused(program);
  if (!MakeExact(program)) return std::nullopt;
  return program;
}

}  // namespace branchsmith::generators
