// Python with holes, which is what a statement of the IR is written in.
//
//   $7, @7     reads or binds variable 7
//   $BRANCH    alone on its line: a nested block. $LOOP, $OPEN, $FUNCTION, $CLOSURE and $PURE too
//   $HERE      alone on its line: the lines above it go to the top level of the script
//   $INPUTS    what the statement's $FUNCTION takes from outside; $OUTPUTS is what it rebinds,
//              and $ASSIGN assigns those at the call: `$ASSIGNf($INPUTS)`
//   $RESULTS   what an early return returns
//   $MEASURE...$THRESHOLD   a data-dependent condition on the expression between them
//   $DATA      in an initial value: a tensor of the variable's type
//   $DEVICE    moves what it follows to the device
//   $BACKEND   the backend's name, quoted
//
// Holes in lower case exist only in a construct's snippets; see snippet.h.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace branchsmith::generators {

using Code = std::string;
using Id = std::size_t;  // index into Program::variables

Code Read(Id variable);
Code Bind(Id variable);

struct Hole {
  [[nodiscard]] std::optional<Id> Variable() const;
  [[nodiscard]] Code Text() const;

  bool binds = false;
  std::string_view name;
};

// Replaces each hole, from left to right.
Code Substitute(std::string_view code, const std::function<Code(const Hole&)>& replace);

struct Mention {
  Id variable = 0;
  bool binds = false;
};

std::vector<Mention> Mentions(std::string_view code);

enum class BlockKind : std::uint8_t {
  kBranch,    // may not run, or not to its end
  kLoop,      // may hold `break` and `continue`
  kOpen,      // always runs, so what it defines stays visible after it
  kFunction,  // the body of a top-level function
  kClosure,   // the body of a nested function
  kPure,      // one without side effects or breaks, which rebinds only the variable after the hole
};

// Empty for a line that does not stand for a block.
std::optional<BlockKind> BlockKindOf(std::string_view line);

// Whether the variables that this line of the statement defines are visible after it.
bool DefinesForLater(std::string_view statement, std::string_view line);

}  // namespace branchsmith::generators
