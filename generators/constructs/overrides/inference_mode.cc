// Inference mode, whose tensors have no version counter.
#include "generators/build/snippet.h"

namespace branchsmith::generators {
namespace {

bool WriteInferenceMode(Builder& b) {
  return Snippet(b).Write(R"py(
with torch.inference_mode(`;;False`):
    $OPEN)py");
}

const Registration kInferenceModeConstruct({.name = "inference_mode",
                                            .family = "overrides",
                                            .weight = 3,
                                            .statement = WriteInferenceMode});

}  // namespace
}  // namespace branchsmith::generators
