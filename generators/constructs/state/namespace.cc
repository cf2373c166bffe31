// Attributes on things that are not instances: modules, namespaces and tensors.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteNamespace(Builder& b) {
  StateKind state{.kind = "config"};
  state.initials = {"types.SimpleNamespace(gain=2)"};
  state.writes = {
      "$it.`gain;extra` = `$int;$x.dim()`",
      "vars($it).update(gain=3)",
      "$x.tag = $it.gain",
  };
  state.reads = {
      R"py(@x = $x * `$it.gain;getattr($it, "extra", 5);getattr($x, "tag", 3)`)py",
      "@r = `dict(vars($it));$it == types.SimpleNamespace(gain=2);repr($it)`",
  };
  state.offers = {{"rebound_attribute", "$it.`gain;extra` = 4"}};
  return UseState(b, state);
}

const Registration kNamespaceConstruct({.weight = 3, .statement = WriteNamespace});

}  // namespace
}  // namespace branchsmith::generators
