// Inference mode, whose tensors have no version counter.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteInferenceMode(Builder& b) {
  return Snippet(b).Write(R"py(
with torch.inference_mode(`;;False`):
    $OPEN)py");
}

const Registration kInferenceModeConstruct({.weight = 3, .statement = WriteInferenceMode});

}  // namespace
}  // namespace branchsmith::generators
