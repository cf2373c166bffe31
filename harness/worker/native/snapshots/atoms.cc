#include "harness/worker/native/snapshots/atoms.h"

#include <algorithm>
#include <cstdint>
#include <functional>

namespace branchsmith::worker {
namespace {

constexpr std::size_t kLongestText = 200;
constexpr std::string_view kAddress = "<address>";

std::string Shortened(std::string text) {
  if (text.size() <= kLongestText) return text;
  return text.substr(0, kLongestText) + "... #" + std::to_string(std::hash<std::string>()(text));
}

std::string IntegerText(py::handle number) {
  int overflow = 0;
  const std::int64_t value = PyLong_AsLongLongAndOverflow(number.ptr(), &overflow);
  // Python refuses to write very long integers in decimal.
  if (overflow != 0) {
    return Shortened(TextOf(py::reinterpret_steal<py::object>(PyNumber_ToBase(number.ptr(), 16))));
  }
  const bool is_address = value >> 46 > 0 && value >> 48 == 0 && value % 16 == 0;
  return is_address ? std::string(kAddress) : std::to_string(value);
}

std::string WithoutAddresses(std::string text) {
  for (std::size_t at = text.find("0x"); at != std::string::npos; at = text.find("0x", at + 1)) {
    const std::size_t end =
        std::min(text.size(), text.find_first_not_of("0123456789abcdef", at + 2));
    if (end - at == 14) text.replace(at, end - at, kAddress);
  }
  return text;
}

}  // namespace

std::optional<std::string> AtomText(py::handle object) {
  PyObject* const raw = object.ptr();
  if (PyLong_CheckExact(raw)) return IntegerText(object);
  if (PyUnicode_CheckExact(raw) || PyBytes_CheckExact(raw)) {
    return Shortened(WithoutAddresses(TextOf(py::repr(object))));
  }
  if (object.is_none() || PyBool_Check(raw) || PyFloat_CheckExact(raw) ||
      PyComplex_CheckExact(raw)) {
    return TextOf(py::repr(object));
  }
  return std::nullopt;
}

std::optional<std::string> KeyText(py::handle key) {
  if (PyTuple_CheckExact(key.ptr())) {
    for (const py::handle item : key) {
      if (!KeyText(item)) return std::nullopt;
    }
    return TextOf(py::repr(key));
  }
  std::optional<std::string> text = AtomText(key);
  const bool is_source = text && text->size() <= kLongestText &&
                         text->find(kAddress) == std::string::npos && *text != "nan" &&
                         !text->ends_with("inf");
  return is_source ? text : std::nullopt;
}

}  // namespace branchsmith::worker
