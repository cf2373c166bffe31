#include "harness/bench/machine_info.h"

#include <fmt/chrono.h>

#include <cstdlib>
#include <ctime>
#include <fstream>

#include "harness/timer/yardstick.h"

namespace branchsmith::bench {
namespace {

std::string ProcessorName() {
  std::ifstream info("/proc/cpuinfo");
  std::string name;
  // A cloud gives many generations one name. The lines about the first core end at a blank one.
  for (std::string line; std::getline(info, line) && !line.empty();) {
    const bool names_it = line.starts_with("model") || line.starts_with("CPU part");
    const std::string value = line.substr(std::min(line.size(), line.find(':') + 2));
    if (names_it) name = name.empty() ? value : fmt::format("{}, model {}", value, name);
  }
  return name.empty() ? "unknown" : name;
}

}  // namespace

pool::Facts MachineInfo() {
  const char* const threads = std::getenv("OMP_NUM_THREADS");
  pool::Facts facts = {{"processor", ProcessorName()},
                       {"yardstick", timer::kYardstickName},
                       {"threads", threads == nullptr ? "1" : threads},
                       {"date", fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)))}};
  pool::Process git({"sh", "-c", "git describe --always --dirty --exclude='*' >&3"}, {},
                    "/dev/null");
  if (const std::optional<std::string> commit = git.ReadLine()) facts["commit"] = *commit;
  return facts;
}

}  // namespace branchsmith::bench
