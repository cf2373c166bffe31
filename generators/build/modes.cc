#include "generators/build/modes.h"

namespace branchsmith::generators {

Snippet SnippetWithOperator(Builder& b) {
  return Snippet(b, {{"op", Choose(b.rng(), "`add;sub;mul`")}});
}

bool UseMode(Builder& b, Snippet& s, std::string_view entered, bool may_wrap_every_call) {
  const Code op = s.Expand("$op");
  s.With("infix", op == "add" ? "+" : op == "sub" ? "-" : "*");
  const Code use = "@x = `torch.$op($x, $y);$x.$op($y);$x $infix $y`";
  if (b.rng().Percent(65)) {
    s.With("entered", s.Expand(entered)).Write("with $entered:\n    $OPEN\n    " + use);
    // Using the operator again after the block checks that the mode was left.
    return b.rng().Percent(50) || s.Write(use);
  }
  if (may_wrap_every_call && b.rng().Percent(40)) {
    b.program().contexts.push_back(s.Expand(entered));
  } else {
    s.Offer("active_mode", entered);
  }
  return s.Write(use);
}

}  // namespace branchsmith::generators
