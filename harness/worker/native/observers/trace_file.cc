#include "harness/worker/native/observers/trace_file.h"

#include <ATen/ops/empty.h>

#include <cerrno>
#include <cstring>
#include <stdexcept>

#include "oracles/tensors/values.h"

namespace branchsmith::worker {
namespace {

constexpr std::int64_t kMaxBlobBytes = std::int64_t{16} << 30;
constexpr std::size_t kRememberedBlobs = 1 << 15;

}  // namespace

TraceWriter::TraceWriter(const std::string& path)
    : path_(path), records_(path, std::ios::binary), blobs_(path + ".values", std::ios::binary) {}

void TraceWriter::Store(const at::Tensor& tensor, oracles::TensorInfo& info) {
  if (tensor.is_meta()) return;
  if (const auto known = blob_by_content_.find(info.content); known != blob_by_content_.end()) {
    info.blob = known->second;
    return;
  }
  const at::Tensor packed = oracles::Packed(tensor);
  const std::string_view bytes = oracles::BytesOf(packed);
  if (blob_bytes_ + std::ssize(bytes) > kMaxBlobBytes) return;
  if (blob_by_content_.size() == kRememberedBlobs) blob_by_content_.clear();
  info.blob = blob_by_content_[info.content] = blob_bytes_;
  blobs_ << bytes;
  blob_bytes_ += std::ssize(bytes);
}

void TraceWriter::AppendBytes(const std::string& bytes) {
  const std::uint64_t size = bytes.size();
  blobs_.flush();
  records_.write(reinterpret_cast<const char*>(&size), sizeof size) << bytes << std::flush;
  if (!records_ || !blobs_) {
    throw std::runtime_error("cannot write " + path_ + ": " + std::strerror(errno));
  }
}

TraceReader::TraceReader(const std::string& path)
    : records_(path, std::ios::binary), blobs_(path + ".values", std::ios::binary) {}

bool TraceReader::NextBytes() {
  std::uint64_t size = 0;
  if (!records_.read(reinterpret_cast<char*>(&size), sizeof size)) return false;
  bytes_.resize(size);
  return records_.read(bytes_.data(), std::ssize(bytes_)).good();
}

at::Tensor TraceReader::Load(const oracles::TensorInfo& info) {
  if (info.blob < 0) return {};
  at::Tensor values = at::empty(info.sizes, static_cast<at::ScalarType>(info.scalar_type));
  blobs_.seekg(info.blob);
  if (!blobs_.read(static_cast<char*>(values.data_ptr()), values.nbytes())) {
    throw std::runtime_error("the recorded trace is damaged");
  }
  return values;
}

}  // namespace branchsmith::worker
