// The call is made under one of the program's modes, or one of torch's, or no longer is.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool ChangeActiveMode(Builder& b, Call& call) {
  if (!call.contexts.empty()) {
    call.contexts.clear();
  } else if (TakeOffer(b, call)) {
    call.contexts.swap(call.changes);
  } else {
    Snippet s(b);
    s.With("device", fmt::format("{:?}", b.policy().device.substr(0, b.policy().device.find(':'))));
    call.contexts = {
        s.Expand("`torch.no_grad();torch.no_grad();torch.inference_mode();torch.autocast($device, "
                 "dtype=torch.bfloat16);torch.device($device)`")};
    b.RequireSupported(call.contexts[0]);
  }
  return true;
}

const Registration kActiveModeConstruct({.weight = 14, .next_call = ChangeActiveMode});

}  // namespace
}  // namespace branchsmith::generators
