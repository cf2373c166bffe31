#include "harness/worker/native/tracing/line_coverage.h"

#include <c10/util/hash.h>

#include <string>
#include <utility>

namespace branchsmith::worker {
namespace {

// A line that one program runs this often is too costly to watch.
constexpr int kHotLine = 8;

}  // namespace

LineCoverage::LineCoverage(py::object name_of, py::object disable, const py::buffer& run_counts)
    : name_of_(std::move(name_of)), disable_(std::move(disable)) {
  const py::buffer_info memory = run_counts.request(/*writable=*/true);
  run_counts_ = {static_cast<std::uint8_t*>(memory.ptr), static_cast<std::size_t>(memory.size)};
}

void LineCoverage::Start(std::uint8_t report_limit) {
  report_limit_ = report_limit;
  hits_.clear();
}

py::object LineCoverage::OnLine(py::handle code, int line) {
  const std::uint64_t file = FileOf(code);
  if (file == 0) return disable_;
  const auto hash = static_cast<std::uint32_t>(c10::twang_mix64((file << 32U) + line));
  std::uint8_t& programs = run_counts_[hash % run_counts_.size()];
  const int hits = ++hits_[hash];
  if (hits == 1 && programs < report_limit_) ++programs;
  return programs >= report_limit_ || hits >= kHotLine ? disable_ : py::none();
}

std::vector<std::uint32_t> LineCoverage::Take() {
  std::vector<std::uint32_t> lines;
  lines.reserve(hits_.size());
  for (const auto& [hash, hits] : std::exchange(hits_, {})) lines.push_back(hash);
  return lines;
}

std::uint32_t LineCoverage::FileOf(py::handle code) {
  const auto* const object = reinterpret_cast<PyCodeObject*>(code.ptr());
  // The body of a module or a class says only that something was imported late.
  if ((object->co_flags & CO_OPTIMIZED) == 0) return 0;
  // Every graph has a file name of its own, which is not worth keeping.
  PyObject* const path = object->co_filename;
  if (PyUnicode_GetLength(path) == 0 || PyUnicode_ReadChar(path, 0) == '<') return 0;
  if (const auto known = files_.find(path); known != files_.end()) return known->second.second;
  const std::string name = TextOf(name_of_(py::handle(path)));
  const auto hash = name.empty() ? 0 : static_cast<std::uint32_t>(std::hash<std::string>()(name));
  files_[path] = {py::reinterpret_borrow<py::object>(path), hash};
  return hash;
}

}  // namespace branchsmith::worker
