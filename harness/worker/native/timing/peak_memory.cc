#include "harness/worker/native/timing/peak_memory.h"

#include <c10/core/CPUAllocator.h>
#include <c10/core/impl/alloc_cpu.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <unordered_map>

namespace branchsmith::worker {
namespace {

class CountingAllocator : public c10::Allocator {
 public:
  // Never destroyed, since its tensors may outlive everything else.
  static CountingAllocator& Get() {
    static auto* const allocator = new CountingAllocator();
    return *allocator;
  }

  c10::DataPtr allocate(std::size_t bytes) override {
    void* const data = c10::alloc_cpu(bytes);
    const std::scoped_lock lock(mutex_);
    held_ += sizes_[data] = bytes;
    peak_ = std::max(peak_, held_);
    return {data, data, &Free, c10::Device(c10::kCPU)};
  }

  [[nodiscard]] c10::DeleterFnPtr raw_deleter() const override { return &Free; }

  void copy_data(void* to, const void* from, std::size_t bytes) const override {
    default_copy_data(to, from, bytes);
  }

  std::size_t TakePeak() {
    const std::scoped_lock lock(mutex_);
    sizes_.clear();
    held_ = 0;
    return std::exchange(peak_, 0);
  }

 private:
  static void Free(void* data) {
    CountingAllocator& self = Get();
    const std::scoped_lock lock(self.mutex_);
    if (const auto entry = self.sizes_.extract(data)) self.held_ -= entry.mapped();
    c10::free_cpu(data);
  }

  std::mutex mutex_;
  std::unordered_map<void*, std::size_t> sizes_;
  std::size_t held_ = 0;
  std::size_t peak_ = 0;
};

}  // namespace

std::size_t PeakBytes(const py::object& call) {
  const auto restore = [](c10::Allocator* usual) { c10::SetCPUAllocator(usual); };
  const std::unique_ptr<c10::Allocator, decltype(restore)> usual(c10::GetCPUAllocator(), restore);
  CountingAllocator::Get().TakePeak();
  c10::SetCPUAllocator(&CountingAllocator::Get());
  call();
  return CountingAllocator::Get().TakePeak();
}

}  // namespace branchsmith::worker
