// The language in which constructs are written: the code of code.h, with choices and named holes.
// A name means the same throughout one Snippet.
//
//   `a;b;c`                      one of these; a line may end after a semicolon
//   $x, @x                       a floating tensor, which keeps its type if it is rebound
//   $y, $z                       others of that type
//   $int, $float, $bool, $str    a variable or a literal; $int2 is another
//   $test                        a data-dependent condition, which the calls take both ways
//   @h, @n, @i, @f, @p, @s, @r   a new local: a tensor like x, an int, a loop's int, a float, a
//                                bool, a string, or anything; @n2 is another
//   @_name                       a new variable that only this snippet uses
//   $self                        in a definition, its own name
//
// Other holes are bound by the construct. An `@` that starts a decorator is left alone.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "generators/build/builder.h"

namespace branchsmith::generators {

using Texts = std::vector<std::string_view>;

// Makes the choices in `text`.
Code Choose(Rng& rng, std::string_view text);

class Snippet {
 public:
  using Bindings = std::map<std::string, Code, std::less<>>;

  explicit Snippet(Builder& b, Bindings bindings = {}) : b_(b), bindings_(std::move(bindings)) {}

  Snippet& With(const std::string& name, Code code);
  Snippet& With(const std::string& name, Id variable) { return With(name, Read(variable)); }
  // The variable behind a hole such as "x".
  Id operator[](std::string_view name);

  // Makes the choices and fills the holes, but adds no statement.
  Code Expand(std::string_view text);
  // Adds a top-level class or function, which is `$hole` from now on. One of the same name and
  // text is shared.
  Id Define(const std::string& hole, const std::string& name, std::string_view text);
  // Adds a variable of the kind "private" with this initial value.
  Id Declare(const std::string& hole, Home home, std::string_view initial);
  // Records a change that the construct `by` may make between two calls, to the variable that
  // `change` starts with: Offer("container_size", "$it.append(4)").
  void Offer(const std::string& by, std::string_view change);

  // Adds one statement. Returns true, so that a hook can end with `return Write(...)`.
  bool Write(std::string_view text);
  bool WriteOneOf(const Texts& texts) { return Write(b_.rng().Pick(texts)); }

 private:
  Code Fill(const Hole& hole);
  Code Draw(const Hole& hole);
  Code Resolve(std::string_view code);

  Builder& b_;
  Bindings bindings_;
  Home private_home_ = Home::kLocal;
};

// Adds to `call` one of the changes that Snippet::Offer recorded for its construct, if any.
bool TakeOffer(Builder& b, Call& call);

}  // namespace branchsmith::generators
