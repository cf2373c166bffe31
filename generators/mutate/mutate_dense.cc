#include "generators/mutate/mutate_dense.h"

#include <algorithm>
#include <array>

#include "generators/build/dense.h"
#include "generators/mutate/graft.h"
#include "generators/strings.h"

namespace branchsmith::generators {
namespace {

constexpr int kSmallSize = 6;

// With the inputs that the builder's palette would have given it.
Program Varied(Program program, Builder& b) {
  Rng& rng = b.rng();
  std::vector<Variable>& variables = program.variables;
  for (Variable& each : variables)
    std::ranges::replace(each.type.shape, kRows, program.calls.front().rows);
  if (variables.empty()) return program;
  const Type old = rng.Pick(variables).type;
  const Dtype dtype = rng.Percent(50) ? rng.Pick(b.palette().dtypes) : old.dtype;
  const int size = rng.Pick(b.palette().sizes);
  const int old_size = !old.shape.empty() && old.shape.back() > kSmallSize && rng.Percent(40)
                           ? old.shape.back()
                           : size;
  for (Variable& each : variables) {
    if (each.flavour >= Flavour::kIndex || !each.type.IsTensor()) continue;
    if (each.type.dtype == old.dtype) each.type.dtype = dtype;
    std::ranges::replace(each.type.shape, old_size, size);
  }
  for (Variable& each : variables) {
    if (!Has(each.initial, "$DATA") || each.flavour == Flavour::kDistinct ||
        each.home != Home::kArgument)
      continue;
    each.initial = rng.Percent(b.palette().odd_layout_percent)
                       ? DataWithLayout(rng, each.type.shape)
                       : "$DATA";
    if (b.program().has_backward && each.type.IsFloatTensor() && rng.Percent(80))
      each.initial += ".requires_grad_()";
    if (ElementsOf(each.type.shape) > kMostInputElements) each.type.shape = {1};
  }
  return program;
}

void CopyStretch(const Program& source, Builder& b, std::size_t most) {
  const Block& all = source.statements;
  const std::size_t first = all.size() > most ? b.rng().Below(all.size() - most + 1) : 0;
  Grafter grafter(b, source);
  for (std::size_t i = first; i < std::min(all.size(), first + most); ++i)
    b.Attempt([&] { return grafter.Copy(all[i], nullptr) && b.KeepsLastStatement(); });
}

}  // namespace

Program MutateDense(const Program& parent, const Program* donor, Rng& rng, const Policy& policy,
                    const Probe& probe) {
  Builder b(rng, policy, &probe);
  if (!policy.options.empty() && !policy.Excludes("compiler_options"))
    b.program().compiler_options = parent.compiler_options;
  // These reach much that is new, so their programs are kept, and each needs a build of its own.
  for (const char* slow : {"_inductor.cpp_wrapper", "_inductor.cpp.simdlen"})
    b.program().compiler_options.erase(slow);
  if (!parent.contexts.empty()) {
    b.program().contexts = parent.contexts;
    b.program().has_backward = false;
    b.program().settings.erase("backward");
  }
  const Program first = Varied(parent, b);
  const Program second = donor != nullptr ? Varied(*donor, b) : Program();
  if (rng.Percent(30)) b.Statements({1, 1});
  CopyStretch(first, b, donor != nullptr ? 4 : 7);
  CopyStretch(second, b, 3);
  b.Statements({1, 1});
  b.EndStatements();
  b.FinishDense();
  return std::move(b).Take();
}

}  // namespace branchsmith::generators
