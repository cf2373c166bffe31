// A resume function that has resume functions of its own.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteNestedBranches(Builder& b) {
  return Snippet(b).WriteOneOf({
      R"py(
if $test:
    @x = $x `+;-;*` 2
    if $test:
        $BRANCH
    else:
        $BRANCH)py",
      R"py(
if $test:
    @x = $x `+;-;*` $y
    if $test:
        @x = $x.abs() - 2
        if $test:
            @x = $x `+;-;*` $y
            if $test:
                $BRANCH)py",
  });
}

const Registration kNestedBranchesConstruct({.weight = 9,
                                             .traits = kBreaks | kIsPredictable,
                                             .statement = WriteNestedBranches});

}  // namespace
}  // namespace branchsmith::generators
