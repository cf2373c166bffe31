#include "harness/pool/gpu_claim.h"

#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

namespace branchsmith::pool {

GpuClaim::GpuClaim(std::vector<std::string> visible)
    : order_(std::move(visible)), socket_(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  for (int place = 0; !order_.empty(); ++place) {
    const auto taken = std::ranges::find_if(order_, [&](auto& gpu) { return Take(gpu, place); });
    if (taken == order_.end()) continue;
    std::ranges::rotate(order_, taken);
    return;
  }
}

GpuClaim::~GpuClaim() { close(socket_); }

bool GpuClaim::Take(const std::string& gpu, int place) const {
  // A name in Linux's abstract namespace needs no file that all users can write, and goes with its
  // process. Nothing listens on it.
  sockaddr_un address{.sun_family = AF_UNIX};
  fmt::format_to_n(address.sun_path + 1, sizeof address.sun_path - 1, "branchsmith/{}/gpu-{}",
                   place, gpu);
  return bind(socket_, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0 ||
         errno != EADDRINUSE;
}

}  // namespace branchsmith::pool
