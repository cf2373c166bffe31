#include "harness/worker/native/tracing/guarded_memory.h"

#include <c10/core/CPUAllocator.h>
#include <c10/core/impl/alloc_cpu.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <mutex>
#include <unordered_map>
#include <utility>

namespace branchsmith::worker {
namespace {

// In every dtype this is a large number, which no sum or maximum can hide.
constexpr unsigned char kPattern = 0x6B;

// An index that is off by a row lands as far away as the buffer is long. It keeps the alignment.
std::size_t MarginFor(std::size_t size) {
  return std::clamp<std::size_t>(size / 64 * 64, 512, 1 << 14);
}

bool IsIntact(const unsigned char* margin, std::size_t length) {
  return margin[0] == kPattern && std::memcmp(margin, margin + 1, length - 1) == 0;
}

class GuardedAllocator : public c10::Allocator {
 public:
  // Never destroyed, since tensors outlive every static object.
  static GuardedAllocator& Get() {
    static auto* const allocator = new GuardedAllocator;
    return *allocator;
  }

  void Switch(bool is_on) {
    if (is_on) c10::SetCPUAllocator(this, std::numeric_limits<std::uint8_t>::max());
    is_on_ = is_on;
  }

  c10::DataPtr allocate(std::size_t size) override {
    const std::size_t margin = is_on_ && size > 0 ? MarginFor(size) : 0;
    auto* const start = static_cast<unsigned char*>(c10::alloc_cpu(size + (2 * margin)));
    if (margin > 0) {
      std::memset(start, kPattern, size + (2 * margin));
      const std::scoped_lock lock(mutex_);
      sizes_[start + margin] = size;
    }
    return {start + margin, start + margin, &Free, at::kCPU};
  }

  [[nodiscard]] c10::DeleterFnPtr raw_deleter() const override { return &Free; }

  void copy_data(void* destination, const void* source, std::size_t count) const override {
    default_copy_data(destination, source, count);
  }

  bool TakeOverrun() {
    const std::scoped_lock lock(mutex_);
    for (const auto& [buffer, size] : sizes_) Check(buffer, size);
    return std::exchange(has_overrun_, false);
  }

 private:
  static void Free(void* pointer) {
    GuardedAllocator& self = Get();
    auto* buffer = static_cast<unsigned char*>(pointer);
    const std::scoped_lock lock(self.mutex_);
    if (const auto entry = self.sizes_.extract(buffer)) {
      self.Check(buffer, entry.mapped());
      buffer -= MarginFor(entry.mapped());
    }
    c10::free_cpu(buffer);
  }

  void Check(unsigned char* buffer, std::size_t size) {
    const std::size_t margin = MarginFor(size);
    for (unsigned char* const side : {buffer - margin, buffer + size}) {
      if (IsIntact(side, margin)) continue;
      has_overrun_ = true;
      std::memset(side, kPattern, margin);
    }
  }

  std::mutex mutex_;
  std::unordered_map<unsigned char*, std::size_t> sizes_;
  bool is_on_ = false;
  bool has_overrun_ = false;
};

}  // namespace

void GuardMemory(bool is_on) { GuardedAllocator::Get().Switch(is_on); }

bool TakeOverrun() { return GuardedAllocator::Get().TakeOverrun(); }

}  // namespace branchsmith::worker
