// Dataclasses, with defaults, `__post_init__`, slots and frozen fields.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteDataclass(Builder& b) {
  Snippet s(b);
  s.Define("record", "Record", R"py(
@dataclasses.dataclass`;(slots=True);(frozen=True);(eq=False)`
class $self:
    value: torch.Tensor
    weight: int = 2
    notes: list = dataclasses.field(default_factory=list)

    def __post_init__(self):
        self.notes.append(self.weight))py");
  StateKind state{.kind = "record"};
  state.initials = {"$record($item)", "$record(weight=3, value=$item, notes=[1])"};
  state.writes = {
      R"py(object.__setattr__($it, `"weight", $int;"value", $x * 2`))py",
      "$it.notes.append($int)",
      "$it.value.mul_(2)",
  };
  state.reads = {
      "@x = $x + $it.value * `$it.weight;len($it.notes)`",
      R"py(@r = `dataclasses.replace($it, weight=$int, notes=[]);
            [v.name for v in dataclasses.fields($it)];dataclasses.is_dataclass($it);
            type($it)($x, $int);copy.copy($it).notes is $it.notes;$it.notes[:]`)py",
  };
  state.offers = {{"rebound_attribute", "$it.notes.insert(0, 9)"}};
  return UseState(b, s, state);
}

const Registration kDataclassConstruct({.weight = 6, .statement = WriteDataclass});

}  // namespace
}  // namespace branchsmith::generators
