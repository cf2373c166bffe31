// Crossing between Python objects and C++ values.
#pragma once

#include <ATen/core/Tensor.h>
#include <pybind11/pybind11.h>

#include <string>
#include <string_view>
#include <type_traits>

#include "oracles/fields.h"

namespace branchsmith::worker {

namespace py = pybind11;

// Defined in module.cc, the only file that pays for libtorch_python's headers.
bool IsTensor(py::handle object);
const at::Tensor& TensorOf(py::handle object);
py::object ObjectOf(const at::Tensor& tensor);

// Scripts can hold text that is not valid Unicode, and cutting text short can make more.
inline std::string TextOf(py::handle text) {
  return py::reinterpret_steal<py::bytes>(
      PyUnicode_AsEncodedString(py::str(text).ptr(), "utf-8", "backslashreplace"));
}

template <class T>
py::object ToPython(const T& value) {
  if constexpr (oracles::Record<T>) {
    py::dict fields;
    value.Fields([&](std::string_view name, const auto& member) {
      fields[py::str(name.data(), name.size())] = ToPython(member);
    });
    return std::move(fields);
  } else if constexpr (std::is_same_v<T, std::string>) {
    return py::reinterpret_steal<py::object>(
        PyUnicode_DecodeUTF8(value.data(), std::ssize(value), "replace"));
  } else if constexpr (oracles::Named<T>) {
    return py::str(NameOf(value));
  } else if constexpr (std::is_arithmetic_v<T>) {
    return py::cast(value);
  } else {
    py::list items;
    for (const auto& item : value) items.append(ToPython(item));
    return std::move(items);
  }
}

// A record's missing fields keep their defaults.
template <class T>
T FromPython(py::handle object) {
  T value{};
  if constexpr (oracles::Record<T>) {
    value.Fields([&]<class Member>(std::string_view name, Member& member) {
      const py::str key(name.data(), name.size());
      if (object.contains(key)) member = FromPython<Member>(object[key]);
    });
  } else if constexpr (std::is_same_v<T, std::string>) {
    value = py::isinstance<py::bytes>(object) ? object.cast<std::string>() : TextOf(object);
  } else if constexpr (oracles::Named<T>) {
    value = oracles::ValueNamed<T>(TextOf(object));
  } else if constexpr (std::is_arithmetic_v<T>) {
    value = object.cast<T>();
  } else {
    for (const py::handle item : object) value.push_back(FromPython<typename T::value_type>(item));
  }
  return value;
}

}  // namespace branchsmith::worker
