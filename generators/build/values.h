// Finds a value of the kind that a statement needs, or else makes one outside the entry point.
#pragma once

#include <optional>
#include <string>

#include "generators/build/builder.h"

namespace branchsmith::generators {

// Sizes come from the palette, except that the first is often kRows.
Shape DrawShape(Builder& b, int rank);

// Where a value of this type can be made: nowhere, if the program computes one of its sizes.
std::optional<Home> DrawHome(Builder& b, const Type& type);

std::optional<Id> NewTensor(Builder& b, const Type& type, std::optional<Flavour> flavour = {},
                            std::optional<Home> home = {});

// A floating tensor that may be rebound here. If no floating dtype is supported, any tensor.
Id PickTensor(Builder& b);
// A tensor of the same type, which is `tensor` itself only if no other can be had.
Id PickTensorLike(Builder& b, Id tensor);

// Whether the script can reach it between two calls.
bool IsChangeable(const Variable& variable);
// A tensor argument that may be changed between calls.
std::optional<Id> TensorArgument(Builder& b);

// A variable or a literal of the kind "int", "float", "bool" or "str".
Code Scalar(Builder& b, const std::string& kind);
Code Literal(Rng& rng, const std::string& kind);

// `tensor`, an expression, with the same values and other strides. Empty for a 0-d one.
std::optional<Code> WithOtherStrides(Rng& rng, const Code& tensor, const Shape& shape);

}  // namespace branchsmith::generators
