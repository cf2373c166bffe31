#include "generators/build/snippet.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <stdexcept>

#include "generators/build/values.h"
#include "generators/strings.h"

namespace branchsmith::generators {
namespace {

std::string_view Trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of('\n')));
  return text.substr(0, text.find_last_not_of('\n') + 1);
}

constexpr auto kReductions = std::to_array<std::string_view>(
    {".sum()", ".sum()", ".sum()", ".sum()", ".mean()", ".max()", ".min()", ".abs().sum()"});

}  // namespace

Code Choose(Rng& rng, std::string_view text) {
  Code chosen;
  bool is_choice = false;
  for (const std::string_view part : Split(Trimmed(text), '`')) {
    std::string_view piece = is_choice ? rng.Pick(Split(part, ';')) : part;
    if (is_choice && piece.starts_with('\n')) piece.remove_prefix(piece.find_first_not_of("\n "));
    chosen += piece;
    is_choice = !is_choice;
  }
  return chosen;
}

Snippet& Snippet::With(const std::string& name, Code code) {
  bindings_[name] = std::move(code);
  return *this;
}

Id Snippet::operator[](std::string_view name) {
  return Mentions(Fill({false, name})).at(0).variable;
}

Code Snippet::Fill(const Hole& hole) {
  if (hole.Variable() || std::isupper(static_cast<unsigned char>(hole.name.front())) != 0) {
    return hole.Text();
  }
  if (hole.name == "test") {
    const Code tensor = Read(PickTensor(b_));
    return "$MEASURE" + tensor + Code(b_.rng().Pick(kReductions)) + "$THRESHOLD";
  }
  auto bound = bindings_.find(hole.name);
  if (bound == bindings_.end()) {
    Code drawn = Draw(hole);
    if (drawn.empty()) return hole.Text();
    bound = bindings_.emplace(hole.name, std::move(drawn)).first;
  }
  return hole.binds ? "@" + bound->second.substr(1) : bound->second;
}

Code Snippet::Draw(const Hole& hole) {
  static const std::map<std::string, std::string> new_locals = {
      {"n", "int"}, {"i", "int"}, {"f", "float"}, {"p", "bool"}, {"s", "str"}, {"r", "any"}};
  const std::string stem(hole.name.substr(0, hole.name.find_first_of("0123456789")));
  if (stem == "x") return Read(PickTensor(b_));
  if (stem == "y" || stem == "z") return Read(PickTensorLike(b_, (*this)["x"]));
  if (Type{stem}.IsScalar()) return Scalar(b_, stem);
  if (!hole.binds) throw std::logic_error("a snippet has the unbound hole " + hole.Text());
  if (stem.starts_with('_')) return Read(b_.Declare({stem.substr(1), {"private"}, private_home_}));
  if (stem == "h") {
    const Type type = b_[(*this)["x"]].type;
    return Read(b_.Declare({"t", type}));
  }
  const auto local = new_locals.find(stem);
  return local == new_locals.end() ? "" : Read(b_.Declare({stem, {local->second}}));
}

Code Snippet::Resolve(std::string_view code) {
  return Substitute(code, [&](const Hole& hole) { return Fill(hole); });
}

Code Snippet::Expand(std::string_view text) { return Resolve(Choose(b_.rng(), text)); }

Id Snippet::Define(const std::string& hole, const std::string& name, std::string_view text) {
  const Code form = Snippet(*this).With("self", "$self").Expand(text);
  const auto text_as = [&](Id id) {
    return Substitute(form, [&](const Hole& h) { return h.name == "self" ? Read(id) : h.Text(); });
  };
  const std::vector<Variable>& all = b_.program().variables;
  Id id = 0;
  while (id < all.size() && (all[id].name != name || all[id].initial != text_as(id))) ++id;
  if (id == all.size()) b_.Declare({name, {"private"}, Home::kDefinition, text_as(id)});
  b_.RequireSupported(b_[id].initial);
  With(hole, id);
  return id;
}

Id Snippet::Declare(const std::string& hole, Home home, std::string_view initial) {
  const Code code = Expand(initial);
  b_.RequireSupported(code);
  const Id id = b_.Declare({hole, {"private"}, home, code});
  With(hole, id);
  return id;
}

void Snippet::Offer(const std::string& by, std::string_view change) {
  const Code code = Expand(change);
  Variable& target = b_[Mentions(code).at(0).variable];
  if (IsChangeable(target)) target.offers.push_back({by, code});
}

bool Snippet::Write(std::string_view text) {
  const Code chosen = Choose(b_.rng(), text);
  private_home_ = Has(chosen, "$HERE") ? Home::kHoisted : Home::kLocal;
  b_.Compose(chosen, [&](std::string_view line) {
    if (line == "$HERE") private_home_ = Home::kLocal;
    return Resolve(line);
  });
  return true;
}

bool TakeOffer(Builder& b, Call& call) {
  std::vector<Code> changes;
  for (const Variable& variable : b.program().variables) {
    for (const Offer& offer : variable.offers) {
      if (offer.construct == call.construct) changes.push_back(offer.change);
    }
  }
  if (changes.empty()) return false;
  call.changes.push_back(b.rng().Pick(changes));
  b.RequireSupported(call.changes.back());
  return true;
}

}  // namespace branchsmith::generators
