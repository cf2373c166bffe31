// Containers of modules and parameters, and the module methods that walk them.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteModuleContainer(Builder& b) {
  Snippet s(b);
  s.Define("stack", "Stack", R"py(
class $self(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = nn.`ModuleList([nn.ReLU(), nn.Hardtanh(-2, 2)]);
    Sequential(nn.Hardtanh(-3, 1), nn.ReLU6())`
        self.named = nn.ModuleDict({"a": nn.ReLU(), "b": nn.Identity()})
        self.gains = nn.ParameterList([torch.tensor(2.0), torch.tensor(-0.5)])
        self.register_buffer("steps", torch.tensor(0.0))
        self.shift = 1

    def forward(self, v):
        for layer in `self.layers;self.layers[::-1];self.named.values();
    self.layers.children()`:
            v = layer(v - self.shift)
        if self.training:
            `self.steps += 1;self.steps = self.steps + 1;self.steps.add_(1)`
        return v * self.gains[`0;-1`] + self.steps)py");
  StateKind state{.kind = "network"};
  state.initials = {"$stack()$DEVICE"};
  state.writes = {
      "$it.`train(False);eval();train();requires_grad_(False);zero_grad()`",
      "$it.shift = $int",
      R"py($it.named["b"] = $it.layers[0])py",
      R"py($it.register_buffer("steps", $x.detach().sum()))py",
  };
  state.reads = {
      "@x = $it($x)",
      R"py(@x = $it`.forward;.named["b"];.layers[-1];.get_submodule("named.a")`($x))py",
      R"py(@x = $x + sum(v.sum() for v in $it.`parameters();buffers();gains;
            state_dict().values()`))py",
      R"py(@r = `[k for k, v in $it.named_parameters()];[k for k, v in $it.named_modules()];
            [k for k, v in $it.named_children()];len($it.layers);"a" in $it.named;
            list($it.named.keys());hasattr($it, "steps");$it.training`)py",
      R"py(@x = torch.func.functional_call($it, {"steps": $x.detach().sum()}, ($x,)))py",
  };
  state.offers = {
      {"rebound_attribute", "$it.`eval();shift = 2;steps = $it.steps + 3;gains[0].data.mul_(2)`"},
      {"rebound_method",
       R"py($it.`layers[0] = nn.Tanh();named["b"] = nn.Tanh();layers.append(nn.Softsign());
            forward = torch.neg`)py"},
  };
  return UseState(b, s, state);
}

const Registration kModuleContainerConstruct({.weight = 6, .statement = WriteModuleContainer});

}  // namespace
}  // namespace branchsmith::generators
