// A dense program is one graph of tensor operators, and is made for testing a backend. These are
// the choices that shape it as a whole.
#pragma once

#include "generators/build/builder.h"

namespace branchsmith::generators {

inline constexpr int kMostInputElements = 140'000;

// Its dtypes, sizes and layouts, and whether it has gradients.
void DrawDensePalette(Builder& b, bool needs_gradients);

// At most one or two sizes are large, and the last one usually is.
Shape DrawDenseShape(Builder& b, int rank);

// `$DATA` with the strides of a transposed, sliced, expanded or channels-last tensor.
Code DataWithLayout(Rng& rng, const Shape& shape);

// False if the backend under test has no such option. `package` is "_inductor" or "_functorch".
bool SetOption(Builder& b, std::string_view package, std::string_view name, const Code& value);

// One call for each kind of inputs, the ordinary ones first: a run stops at its first difference.
void AddDenseCalls(Builder& b);

}  // namespace branchsmith::generators
