// An exception that escapes from some calls. Earlier side effects must stay, and contexts close.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteEscapingError(Builder& b) {
  std::vector<Code>& contexts = b.program().contexts;
  const Code suppress = "contextlib.suppress(torch.linalg.LinAlgError)";
  if (std::ranges::count(contexts, suppress) == 0) contexts.push_back(suppress);
  // Unlike an index out of range, this leaves a GPU usable.
  return Snippet(b).WriteOneOf({
      "@x = $x + torch.linalg.cholesky(($test).float().view(1, 1)).sum()",
      R"py(
if $test:
    raise torch.linalg.LinAlgError($str))py",
  });
}

const Registration kEscapingErrorConstruct({.weight = 4, .statement = WriteEscapingError});

}  // namespace
}  // namespace branchsmith::generators
