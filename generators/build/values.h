// Finds a value of the kind that a statement needs, or else makes one outside the entry point.
#pragma once

#include <optional>
#include <string>

#include "generators/build/builder.h"

namespace branchsmith::generators {

// Of the program's sizes; its first is often kRows.
Shape DrawShape(Builder& b, int rank);

// Where a value of this type can be made: nowhere, if the program computes one of its sizes.
std::optional<Home> DrawHome(Builder& b, const Type& type);

std::optional<Id> NewTensor(Builder& b, const Type& type, std::optional<Flavour> flavour = {},
                            std::optional<Home> home = {});

// A floating tensor that may be rebound here. Under limits that leave none, any tensor.
Id Subject(Builder& b);
// A tensor of the same type, which is `tensor` itself only if no other can be had.
Id Partner(Builder& b, Id tensor);

// Whether the script can reach it between two calls.
bool IsChangeable(const Variable& variable);
// One that a call may change.
std::optional<Id> TensorArgument(Builder& b);

// A variable or a literal of the kind "int", "float", "bool" or "str".
Code Scalar(Builder& b, const std::string& kind);
Code Literal(Rng& rng, const std::string& kind);

// `tensor`, an expression, with the same values and other strides. Empty for a 0-d one.
std::optional<Code> Relaid(Rng& rng, const Code& tensor, const Shape& shape);

}  // namespace branchsmith::generators
