#include "harness/worker/native/snapshots/stable_hashes.h"

#include <unordered_map>
#include <utility>

namespace branchsmith::worker {
namespace {

std::int64_t next_number = 1;

Py_hash_t NumberOf(PyObject* object) {
  static std::unordered_map<PyObject*, Py_hash_t> numbers;
  const auto [entry, is_new] = numbers.try_emplace(object, next_number);
  if (is_new) {
    ++next_number;
    // Kept alive, so that no other object gets its address and with it its number.
    Py_INCREF(object);
  }
  return entry->second;
}

PyObject* workers_globals = nullptr;

bool IsScriptsFunction(PyObject* object) {
  if (workers_globals == nullptr || !PyFunction_Check(object)) return false;
  PyObject* globals = PyFunction_GET_GLOBALS(object);
  PyObject* name = PyDict_GetItemString(globals, "__name__");
  return globals != workers_globals && name != nullptr && PyUnicode_Check(name) &&
         PyUnicode_CompareWithASCIIString(name, "__main__") == 0;
}

}  // namespace

void HashByNumber(const pybind11::type& cls) {
  reinterpret_cast<PyTypeObject*>(cls.ptr())->tp_hash = NumberOf;
}

void HashScriptsFunctionsByNumber() {
  workers_globals =
      pybind11::object(pybind11::module_::import("__main__").attr("__dict__")).release().ptr();
  PyFunction_Type.tp_hash = [](PyObject* function) {
    return IsScriptsFunction(function) ? NumberOf(function) : PyBaseObject_Type.tp_hash(function);
  };
}

void NumberNow(pybind11::handle object) {
  if (Py_TYPE(object.ptr())->tp_hash == NumberOf || IsScriptsFunction(object.ptr()))
    NumberOf(object.ptr());
}

std::int64_t NumberFrom(std::int64_t next) { return std::exchange(next_number, next); }

}  // namespace branchsmith::worker
