// A custom `autograd.Function`, whose backward is not the derivative of its forward.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteAutogradFunction(Builder& b) {
  Snippet s(b);
  s.Define("op", "Custom",
           b.rng().Pick(Texts{
               R"py(
class $self(torch.autograd.Function):
    @staticmethod
    def forward(ctx, a, b, k):
        ctx.save_for_backward(a, b)
        ctx.k = k
        return a * b + k

    @staticmethod
    def backward(ctx, grad):
        a, b = ctx.saved_tensors
        return grad * b * ctx.k, `grad + a;None;
    grad if ctx.needs_input_grad[1] else None`, None)py",
               R"py(
class $self(torch.autograd.Function):
    @staticmethod
    def forward(a, b, k):
        return `a - b;a.clone();a.view_as(a);a`

    @staticmethod
    def setup_context(ctx, inputs, output):
        ctx.save_for_backward(`output;inputs[1]`)

    @staticmethod
    def backward(ctx, grad):
        return grad.clamp(-1, 1), grad * ctx.saved_tensors[0], None)py",
               R"py(
class $self(torch.autograd.Function):
    @staticmethod
    def forward(ctx, a, b, k):
        out = (a * k, b.sign())
        `ctx.mark_non_differentiable(out[1]);ctx.set_materialize_grads(True)`
        return out

    @staticmethod
    def backward(ctx, grad, other):
        return -grad, other + 1, None)py",
           }));
  const bool has_two_results = Has(b[s["op"]].initial, "grad, other");
  return s.Write(Code(has_two_results ? "@x, @h" : "@x") + " = $op.apply($x, $y, `$int;$float`)");
}

const Registration kAutogradFunctionConstruct({.weight = 7,
                                               .traits = kIsPure,
                                               .statement = WriteAutogradFunction});

}  // namespace
}  // namespace branchsmith::generators
