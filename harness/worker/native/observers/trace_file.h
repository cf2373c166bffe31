// A trace on disk: records in one file and tensor values in another, so that memory stays bounded
// however long the script runs, and only values that differ are ever read back.
#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <fstream>
#include <optional>
#include <string>
#include <unordered_map>

#include "harness/worker/native/observers/archive.h"
#include "oracles/trace/snapshot.h"

namespace branchsmith::worker {

// Throws std::runtime_error if a file cannot be written.
class TraceWriter {
 public:
  explicit TraceWriter(const std::string& path);

  // Sets `info.blob`, unless the trace has reached its limit. Equal values are stored once.
  void Store(const at::Tensor& tensor, oracles::TensorInfo& info);

  template <class T>
  void Append(const T& record) {
    std::string bytes;
    Pack(bytes, record);
    AppendBytes(bytes);
  }

 private:
  void AppendBytes(const std::string& bytes);

  std::string path_;
  std::ofstream records_;
  std::ofstream blobs_;
  std::int64_t blob_bytes_ = 0;
  std::unordered_map<std::uint64_t, std::int64_t> blob_by_content_;
};

class TraceReader {
 public:
  explicit TraceReader(const std::string& path);

  // Nothing at the end of the file, or where a killed writer left half a record.
  template <class T>
  std::optional<T> Next() {
    if (!NextBytes()) return std::nullopt;
    std::string_view in = bytes_;
    std::optional<T> record(std::in_place);
    Unpack(in, *record);
    return record;
  }

  // On the CPU; undefined if the values were not stored.
  at::Tensor Load(const oracles::TensorInfo& info);

 private:
  bool NextBytes();

  std::ifstream records_;
  std::ifstream blobs_;
  std::string bytes_;
};

}  // namespace branchsmith::worker
