// Remembers what the statements of programs were like, so that a guided search can write several
// drafts and keep the one that it has tried least. A draft costs under a millisecond, and compiling
// it a fifth of a second. Thread-safe.
#pragma once

#include <cstddef>
#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

#include "generators/ir/ir.h"

namespace branchsmith::generators {

// One line's traits, as hashes.
struct Traits {
  std::size_t form = 0;  // the line without its operands, numbers, bools and dtypes
  // The form with one of those: a negative number, an operand's dtype, layout or kind of shape.
  std::vector<std::size_t> details;
  std::vector<std::size_t> pairs;  // and with two
};

// `statements` were written together, and are part of `program`.
std::vector<Traits> TraitsOf(std::span<const Statement> statements, const Program& program);

class Variety {
 public:
  // Of the least tried line. It falls from 1 towards 0.
  [[nodiscard]] double NoveltyOf(const std::vector<Traits>& lines) const;
  // Of all the lines, in which a repeated form counts once.
  [[nodiscard]] double TotalNoveltyOf(const std::vector<Traits>& lines) const;
  // `tries` is less than one for a draft that did not run, which must not stay the most novel.
  void Count(const std::vector<Traits>& lines, double tries);

 private:
  [[nodiscard]] double MeanNovelty(std::span<const std::size_t> traits) const;

  mutable std::mutex mutex_;
  std::unordered_map<std::size_t, double> tries_;
};

}  // namespace branchsmith::generators
