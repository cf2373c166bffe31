// The default device, which is a function mode that Dynamo handles as a special case.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteDefaultDevice(Builder& b) {
  return Snippet(b).Write(R"py(
with torch.device(`"meta";"cpu"`):
    $OPEN
    @r = `torch.ones(2);torch.tensor(1.5);torch.zeros_like($x);
    torch.arange(3)`.device.type)py");
}

const Registration kDefaultDeviceConstruct({.weight = 3, .statement = WriteDefaultDevice});

}  // namespace
}  // namespace branchsmith::generators
