#include "harness/worker/native/shadow/operator_call.h"

#include <algorithm>
#include <cmath>

namespace branchsmith::worker {
namespace {

using oracles::Tensors;

bool IsSequence(py::handle value) {
  return PyList_CheckExact(value.ptr()) || PyTuple_Check(value.ptr());
}

bool IsNumber(py::handle value) { return PyLong_Check(value.ptr()) || PyFloat_Check(value.ptr()); }

void CollectTensors(py::handle value, Tensors& tensors) {
  if (IsTensor(value)) tensors.push_back(TensorOf(value));
  if (!IsSequence(value)) return;
  for (const py::handle item : value) CollectTensors(item, tensors);
}

template <class Replace>
py::object WithTensors(py::handle value, const Replace& replace) {
  if (IsTensor(value)) return ObjectOf(replace(TensorOf(value)));
  Tensors inside;
  CollectTensors(value, inside);
  if (inside.empty()) return py::reinterpret_borrow<py::object>(value);
  py::list items;
  for (const py::handle item : value) items.append(WithTensors(item, replace));
  return PyTuple_Check(value.ptr()) ? py::object(py::tuple(items)) : py::object(items);
}

}  // namespace

OperatorCall::OperatorCall(const OperatorFacts& of_operator, py::object op, const py::tuple& args,
                           const py::dict& kwargs)
    : facts(of_operator),
      operation{.name = facts.name, .is_pointwise = facts.is_pointwise},
      op_(std::move(op)),
      positional_(args.size()) {
  for (std::size_t i = 0; i < args.size(); ++i)
    Read(i < facts.arguments.size() ? facts.arguments[i] : "", args[i]);
  for (const auto& [name, value] : kwargs) Read(TextOf(name), value);
}

void OperatorCall::Read(const std::string& name, py::handle value) {
  arguments_.emplace_back(name, py::reinterpret_borrow<py::object>(value));
  if (std::ranges::count(facts.outs, name) > 0) return CollectTensors(value, outs_);
  if (py::isinstance<py::str>(value)) operation.numbers[name] = {};
  int position = 0;
  for (const py::handle item :
       IsSequence(value) ? arguments_.back().second : py::make_tuple(value)) {
    if (IsNumber(item)) operation.numbers[name].push_back(item.cast<double>());
    Tensors tensors;
    CollectTensors(item, tensors);
    for (const at::Tensor& tensor : tensors) {
      operation.operands.push_back({.name = name,
                                    .position = position,
                                    .real = tensor,
                                    .is_written = std::ranges::count(facts.written, name) > 0});
    }
    ++position;
  }
}

void OperatorCall::SetNumber(const std::string& name, double value) {
  for (auto& [own, given] : arguments_) {
    if (own == name) given = py::float_(value);
  }
}

std::vector<std::pair<std::string, double>> OperatorCall::Floats() const {
  std::vector<std::pair<std::string, double>> floats;
  for (const auto& [name, given] : arguments_) {
    if (PyFloat_Check(given.ptr())) floats.emplace_back(name, given.cast<double>());
  }
  return floats;
}

Tensors OperatorCall::Targets() const {
  Tensors targets;
  for (const oracles::Operand& operand : operation.operands) {
    if (operand.is_written) targets.push_back(operand.real);
  }
  targets.insert(targets.end(), outs_.begin(), outs_.end());
  return targets;
}

py::object OperatorCall::Widened(const std::string& name, py::handle value) const {
  if (name == "half_to_float") return py::bool_(false);
  const at::Tensor& result = operation.results.front();
  if (!name.ends_with("dtype") || !oracles::Rounds(result))
    return py::reinterpret_borrow<py::object>(value);
  return py::module_::import("torch").attr(result.is_complex() ? "complex128" : "float64");
}

std::pair<py::object, Tensors> OperatorCall::Call(const py::object& function, const Tensors& values,
                                                  Form form) const {
  Tensors results;
  std::size_t next = 0;
  const auto operand = [&](const at::Tensor&) {
    if (operation.operands[next].is_written) results.push_back(values[next]);
    return values[next++];
  };
  const auto out = [&](const at::Tensor& real) {
    const at::ScalarType dtype = real.scalar_type();
    const auto options = real.options().dtype(form.is_wide ? oracles::Widened(dtype) : dtype);
    return results.emplace_back(form.is_real ? real : real.new_empty(real.sizes(), options));
  };
  py::list args;
  py::dict kwargs;
  for (const auto& [name, given] : arguments_) {
    const bool is_out = std::ranges::count(facts.outs, name) > 0;
    py::object value = is_out ? WithTensors(given, out) : WithTensors(given, operand);
    if (form.is_wide) value = Widened(name, value);
    if (form.power > 0 && (name == "alpha" || name == "beta"))
      value = py::float_(std::pow(std::abs(operation.Number(name, 1)), form.power));
    if (args.size() < positional_) {
      args.append(value);
    } else {
      kwargs[name.c_str()] = value;
    }
  }
  const auto dtype = std::ranges::find(facts.arguments, "dtype");
  if (form.is_wide && dtype != facts.arguments.end() &&
      std::cmp_greater_equal(dtype - facts.arguments.begin(), positional_) &&
      !kwargs.contains("dtype")) {
    kwargs["dtype"] = Widened("dtype", py::none());
  }
  py::object outcome = function(*py::tuple(args), **kwargs);
  Tensors returned;
  CollectTensors(outcome, returned);
  const Tensors written = results;
  for (const at::Tensor& tensor : returned) {
    const auto is_it = [&](const at::Tensor& other) { return other.is_same(tensor); };
    if (std::ranges::none_of(written, is_it)) results.push_back(tensor);
  }
  return {std::move(outcome), std::move(results)};
}

py::object OperatorCall::Run(Tensors substitutes) {
  substitutes.resize(operation.operands.size());
  for (std::size_t k = 0; k < substitutes.size(); ++k) {
    if (substitutes[k].defined()) operation.operands[k].real = substitutes[k];
    substitutes[k] = operation.operands[k].real;
  }
  auto [outcome, results] = Call(op_, substitutes, {.is_real = true});
  operation.results = std::move(results);
  return outcome;
}

Tensors OperatorCall::Apply(const py::object& function, const Tensors& values) const {
  return Call(function, values, {}).second;
}

Tensors OperatorCall::Repeat(const Tensors& values, int power, bool is_wide) const {
  const bool makes_floats = facts.is_pointwise && operation.results.front().is_floating_point();
  Tensors given;
  for (std::size_t k = 0; k < values.size(); ++k) {
    const oracles::Operand& operand = operation.operands[k];
    // torch would compute `sin` of an integer in float32.
    const bool is_promoted = makes_floats && !oracles::Rounds(values[k]) && !operand.IsIndex() &&
                             values[k].scalar_type() != at::kBool;
    const at::ScalarType wide = is_promoted ? at::kDouble : values[k].scalar_type();
    given.push_back(values[k].to(is_wide ? wide : operand.real.scalar_type(),
                                 /*non_blocking=*/false, /*copy=*/operand.is_written));
  }
  try {
    return Call(op_, given, {.is_wide = is_wide, .power = power}).second;
  } catch (const py::error_already_set& error) {
    if (!error.matches(PyExc_Exception)) throw;
    if (!is_wide) throw oracles::Unfollowable(facts.name + " fails on other values");
  }
  return Repeat(values, power, /*is_wide=*/false);
}

}  // namespace branchsmith::worker
