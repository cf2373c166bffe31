// The language of the constructs in graphs/. It is that of snippet.h, with holes whose values suit
// one tensor and one of its dimensions. They need not always fit: the builder runs each statement.
//
//   $x                 the tensor
//   $y, $z             others of its type
//   $like, $other      one that broadcasts with it, of its dtype or of any; $mask is a bool one
//   $d, $e             the dimension, and another
//   $dims, $order      several dimensions, and a permutation of all
//   $at                what comes before the dimension in a subscript, as in `$x[$at::2]`
//   $n                 the dimension's size; $k is from 1 to that, and $j a valid index
//   $bound             a new bound for a slice, which may be negative or out of range
//   $number            a new Python number
//   $dtype, $ftype     a dtype, or a floating one; $own is the tensor's
//   $keep              ", keepdim=True" or nothing
//   $shape             another shape with as many elements
//   $row               a vector of size $n; $source is like $x, but as long as $index in $d
//   $index             a vector of indices into $d; $signed has negative ones too, $distinct no
//                      repeats, and $gather has the shape of $source
//   @r, @r2            new values
#pragma once

#include <optional>

#include "generators/build/snippet.h"

namespace branchsmith::generators {

struct Wanted {
  Interval rank = {1, 5};
  bool is_floating = false;
  bool is_writable = false;  // in place, so no input that requires a gradient
};

class GraphSnippet {
 public:
  // Takes a value of the graph that is as wanted, or else makes an input.
  explicit GraphSnippet(Builder& b, const Wanted& wanted = {});

  // Makes another tensor the one that the holes suit. Before any is filled.
  void Take(Id tensor);
  [[nodiscard]] Id x() const { return x_; }
  [[nodiscard]] const Type& type() const { return type_; }
  GraphSnippet& With(const std::string& name, Code code);
  GraphSnippet& With(const std::string& name, int number) {
    return With(name, std::to_string(number));
  }
  // Binds the hole to a new input of the tensor's dtype. One that is kRanged is small and finite.
  GraphSnippet& WithInput(const std::string& name, const Shape& shape,
                          Flavour flavour = Flavour::kPlain);
  // The same for indices, which lie in `range`.
  GraphSnippet& WithIndices(const std::string& name, const Shape& shape, Interval range);

  // The new value that a line has bound as `@name`.
  Code Local(std::string_view name) { return Read(locals_[name]); }
  Code Expand(std::string_view text);
  // Adds a statement for each line. Returns true, as Snippet::Write does.
  bool Write(std::string_view text);
  bool WriteOneOf(const Texts& texts) { return Write(b_.rng().Pick(texts)); }

 private:
  Code Fill(const Hole& hole);
  // Empty for a hole that is not one of the above.
  std::optional<Code> Draw(std::string_view name);
  std::optional<Code> DrawTensor(std::string_view name);
  Code Spell(int dim);
  Code Broadcasting(std::optional<Dtype> dtype);
  Code Number();
  Code OtherShape();

  Builder& b_;
  Id x_ = 0;
  Type type_;
  int dim_ = 0;
  int size_ = 1;
  int picked_ = 1;  // how long $index is
  Snippet::Bindings bindings_;
  Snippet locals_;
};

}  // namespace branchsmith::generators
