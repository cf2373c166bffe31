// Spreads workers over a machine's GPUs, also those of other branchsmith processes, such as the
// shards that Dask runs side by side.
#pragma once

#include <string>
#include <vector>

namespace branchsmith::pool {

// A slot on the GPU that has the fewest workers. It lasts until this object or the process ends.
class GpuClaim {
 public:
  // `visible` names the GPUs as CUDA_VISIBLE_DEVICES does. Of equally busy ones, the first is
  // taken.
  explicit GpuClaim(std::vector<std::string> visible);
  GpuClaim(const GpuClaim&) = delete;
  GpuClaim& operator=(const GpuClaim&) = delete;
  ~GpuClaim();

  // The visible GPUs, from the claimed one on.
  [[nodiscard]] const std::vector<std::string>& order() const { return order_; }

 private:
  // False if another claim has that place.
  [[nodiscard]] bool Take(const std::string& gpu, int place) const;

  std::vector<std::string> order_;
  int socket_;
};

}  // namespace branchsmith::pool
