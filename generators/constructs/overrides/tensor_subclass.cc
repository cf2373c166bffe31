// A tensor subclass with attributes, methods and `__torch_function__`.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteTensorSubclass(Builder& b) {
  Snippet s = SnippetWithOperator(b);
  s.Define("tagged", "Tagged",
           b.rng().Pick(Texts{
               R"py(
class $self(torch.Tensor):
    unit = 2

    def scaled(self):
        return self * self.unit)py",
               R"py(
class $self(torch.Tensor):
    unit = 3

    @classmethod
    def __torch_function__(cls, func, types, args=(), kwargs=None):
        if func in (torch.$op, torch.Tensor.$op) and torch.is_tensor(args[1]) and not kwargs:
            func = torch.`maximum;minimum`
        return super().__torch_function__(func, types, args, kwargs or {})

    def scaled(self):
        return self - self.unit)py",
           }));
  s.Offer("rebound_attribute", "$tagged.unit = 5");
  const std::optional<Id> given =
      b.rng().Percent(60) ? NewTensor(b, Type(b[s["x"]].type)) : std::nullopt;
  if (given) {
    b[*given].initial = s.Expand("$DATA.as_subclass($tagged)");
    s.With("h", *given);
  } else {
    s.Write("@h = $x.as_subclass($tagged)");
  }
  b.MaybeBreakGraph();
  return s.WriteOneOf({
      "@x = torch.$op($h, $x)",
      "@x = $h.$op($x)",
      "@x = $h.scaled()",
      R"py(@r = (type($h + $x).__name__, isinstance($h.clone(), $tagged), $h.unit, $h.shape))py",
  });
}

const Registration kTensorSubclassConstruct({.weight = 7, .statement = WriteTensorSubclass});

}  // namespace
}  // namespace branchsmith::generators
