// Directives that change how the rest of a frame is traced.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteTracingDirective(Builder& b) {
  return Snippet(b).WriteOneOf({
      R"py(torch._dynamo.`skip_frame();step_unsupported();graph_break(msg="here")`)py",
      R"py(
with torch._dynamo.`error_on_graph_break(False);dont_skip_tracing();
    patch_dynamo_config(verbose=False)`:
    $OPEN)py",
      R"py(`warnings.warn("note");logging.getLogger("generated").debug("%s", $int);time.sleep(0);
            os.getpid()`)py",
  });
}

const Registration kTracingDirectiveConstruct({.weight = 4,
                                               .traits = kBreaks,
                                               .statement = WriteTracingDirective});

}  // namespace
}  // namespace branchsmith::generators
