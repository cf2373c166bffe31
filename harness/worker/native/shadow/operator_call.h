// One call of an operator with its Python arguments, which can be repeated on other tensors.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "harness/worker/native/python.h"
#include "oracles/tensors/operation.h"

namespace branchsmith::worker {

// What runtime/shadow.py reads from an operator's schema.
struct OperatorFacts {
  std::string name;  // as Operation::name
  // It hands values to code that cannot be followed, and may have effects, so it runs only once.
  bool is_opaque = false;
  bool is_higher_order = false;  // such as flex_attention, for which a backend has its own kernel
  bool is_view = false;
  bool is_seeded = false;
  bool is_pointwise = false;
  std::vector<std::string> arguments;
  std::vector<std::string> written;
  std::vector<std::string> outs;
  BRANCHSMITH_FIELDS(name, is_opaque, is_higher_order, is_view, is_seeded, is_pointwise, arguments,
                     written, outs)
};

class OperatorCall {
 public:
  OperatorCall(const OperatorFacts& of_operator, py::object op, const py::tuple& args,
               const py::dict& kwargs);
  OperatorCall(const OperatorCall&) = delete;
  OperatorCall& operator=(const OperatorCall&) = delete;

  // The real call, with each of `substitutes` that is defined in the place of its operand. Sets the
  // operation's results.
  py::object Run(oracles::Tensors substitutes = {});
  // The results of `function`, called as the operator was but on `values`.
  oracles::Tensors Apply(const py::object& function, const oracles::Tensors& values) const;
  // As Operation::run, in float64 if `is_wide` and the operator can.
  [[nodiscard]] oracles::Tensors Repeat(const oracles::Tensors& values, int power,
                                        bool is_wide) const;

  // From now on, the argument is this number.
  void SetNumber(const std::string& name, double value);
  // The arguments that are Python floats.
  [[nodiscard]] std::vector<std::pair<std::string, double>> Floats() const;

  [[nodiscard]] bool Writes() const { return !facts.written.empty(); }
  // The operands and `out` arguments that it writes to.
  [[nodiscard]] oracles::Tensors Targets() const;

  const OperatorFacts& facts;
  oracles::Operation operation;  // without bounds and `run`

 private:
  struct Form {
    bool is_real = false;  // so that it writes to the real `out` arguments
    bool is_wide = false;
    int power = 0;
  };

  void Read(const std::string& name, py::handle value);
  [[nodiscard]] py::object Widened(const std::string& name, py::handle value) const;
  std::pair<py::object, oracles::Tensors> Call(const py::object& function,
                                               const oracles::Tensors& values, Form form) const;

  py::object op_;
  std::size_t positional_;
  std::vector<std::pair<std::string, py::object>> arguments_;
  oracles::Tensors outs_;
};

}  // namespace branchsmith::worker
