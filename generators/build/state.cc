#include "generators/build/state.h"

#include <algorithm>

#include "generators/build/values.h"
#include "generators/strings.h"

namespace branchsmith::generators {
namespace {

Id NewState(Builder& b, Snippet& snippet, const StateKind& state, const Type& type) {
  const std::string_view initial = b.rng().Pick(state.initials);
  const std::optional<Home> home = b.rng().Percent(30) ? std::nullopt : DrawHome(b, type);
  if (!home) {
    const Id id = b.Declare({state.kind, type});
    Snippet(snippet).With("it", id).With("item", snippet["x"]).Write("@it = " + Code(initial));
    return id;
  }
  Variable variable{state.kind, type, *home,
                    Snippet(snippet).With("item", "$DATA").Expand(initial)};
  variable.salt = b.rng().Within({1, 9999});
  // An object that keeps its changes makes every call recompile, so most are made afresh.
  variable.is_renewed = home == Home::kArgument && (!type.shape.empty() || b.rng().Percent(70));
  const Id id = b.Declare(variable);
  for (const auto& [by, change] : state.offers) Snippet(snippet).With("it", id).Offer(by, change);
  return id;
}

// An expression for the same object.
Code AliasOf(Builder& b, Id object) {
  Snippet path(b, {{"it", Read(object)}});
  const Home home = b[object].home;
  switch (b.rng().Below(7)) {
    case 0:
      path.Write("@_alias = $it");
      return path.Expand("$_alias");
    case 1:
      path.Write("@_holder = `[$it];($it, 1);{0: $it}`");
      return path.Expand("$_holder[0]");
    case 2:
      path.Write("@_get = `lambda: $it;lambda v=$it: v`");
      return path.Expand("$_get()");
    case 3:
      if (home != Home::kArgument && home != Home::kGlobal) break;
      b[path.Declare("same", Home::kArgument, "$it")].is_renewed = true;
      // Sometimes the argument starts as a copy, and only a later call passes the same object.
      if (b.rng().Percent(50)) {
        b[path["same"]].initial = path.Expand("copy.deepcopy($it)");
        path.Offer("aliasing", "@same = $it");
      }
      return path.Expand("$same");
    default:
      break;
  }
  return Read(object);
}

}  // namespace

bool UseState(Builder& b, Snippet snippet, const StateKind& state) {
  Type type{state.kind};
  if (std::ranges::any_of(state.initials, [](auto text) { return Has(text, "$item"); })) {
    const Type held = b[snippet["x"]].type;
    type = {state.kind, held.dtype, held.shape};
  }
  std::optional<Id> object = b.Find([&](const Variable& each) { return each.type == type; });
  if (!object || b.rng().Percent(25)) object = NewState(b, snippet, state, type);

  std::array<Code, 2> paths = {Read(*object), AliasOf(b, *object)};
  if (b.rng().Percent(50)) std::swap(paths[0], paths[1]);
  for (int left = state.writes.empty() ? 0 : b.rng().Within({0, 2}); left > 0; --left) {
    Snippet(snippet).With("it", paths[0]).WriteOneOf(state.writes);
  }
  b.MaybeBreakGraph();
  for (int left = b.rng().Within({1, 3}); left > 0; --left) {
    Snippet(snippet).With("it", paths[1]).WriteOneOf(state.reads);
  }
  return true;
}

}  // namespace branchsmith::generators
