// What the torch under test says about itself: the operators of its OpInfo database, and the
// functions from which Inductor's rewrites are traced. So a new release brings its new ones.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "generators/ir/type.h"
#include "generators/rng.h"

namespace branchsmith::generators {

struct SampleOperand {
  Type type;
  Interval range;       // of its values, as Variable::range
  std::string literal;  // if random values would not do, as for a matrix that must be definite
};

struct Sample {
  // Lines of Python. `$a0` is the first operand, and `@r0` or `$r0` the first new value.
  std::string code;
  std::vector<SampleOperand> operands;
  // The ATen operators that it calls and Inductor does not decompose.
  std::vector<std::string> lowerings;
};

struct CatalogueEntry {
  std::string name;
  std::vector<Dtype> dtypes;  // that its first operand may have
  std::vector<Sample> samples;
};

class Catalogue {
 public:
  struct Choice {
    const CatalogueEntry& entry;
    const Sample& sample;
  };

  Catalogue(std::vector<CatalogueEntry> operators, std::vector<CatalogueEntry> rewrites);

  [[nodiscard]] bool HasOperators() const { return !operators_.empty(); }
  [[nodiscard]] Choice AnyOperator(Rng& rng) const;
  // Most operators decompose into the same few, so it is the lowerings that take turns. This is an
  // operator that reaches the one whose turn it is.
  [[nodiscard]] Choice OperatorInTurn(Rng& rng) const;
  // Whether that lowering is reached only by a backward pass.
  [[nodiscard]] bool IsTurnOfGradient(const Rng& rng) const;
  // After so many programs, each has had its turn.
  [[nodiscard]] std::size_t Round() const { return turns_.size(); }
  [[nodiscard]] const std::vector<CatalogueEntry>& rewrites() const { return rewrites_; }

 private:
  // For a lowering that few operators reach.
  struct Turn {
    std::vector<std::pair<std::size_t, std::size_t>> places;  // of their samples
    bool is_gradient = false;
  };

  [[nodiscard]] const Turn& TurnOf(const Rng& rng) const;

  std::vector<CatalogueEntry> operators_;
  std::vector<CatalogueEntry> rewrites_;
  std::vector<Turn> turns_;
};

}  // namespace branchsmith::generators
