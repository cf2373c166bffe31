// libFuzzer's callbacks, which pass everything on to the driver; see protocol.h.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <string>

#include "harness/engine/protocol.h"

namespace {

constexpr int kDriver = 3;

// libFuzzer clears these before each input and reads them after it.
[[gnu::used, gnu::section("__libfuzzer_extra_counters")]]
std::array<std::uint8_t, branchsmith::engine::kCounters> counters;

// An input is JSON, in which one kind of space is as good as another.
std::string Field(const std::uint8_t* data, std::size_t size) {
  std::string text(data, data + size);
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
  return '\t' + text;
}

// Ends the process once the driver has hung up.
std::string Ask(const std::string& question) {
  static std::FILE* const answers = fdopen(kDriver, "r");
  if (answers == nullptr || dprintf(kDriver, "%s\n", question.c_str()) < 0) std::_Exit(0);
  static char* line = nullptr;
  static std::size_t room = 0;
  const ssize_t size = getline(&line, &room, answers);
  if (size <= 0 || line[size - 1] != '\n') std::_Exit(0);
  return {line, line + size - 1};
}

std::size_t Deliver(const std::string& input, std::uint8_t* out, std::size_t room) {
  if (input.size() > room) return 0;
  std::ranges::copy(input, out);
  return input.size();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::istringstream features(Ask("run" + Field(data, size)));
  for (std::size_t feature = 0; features >> feature;) counters.at(feature % counters.size()) = 1;
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned /*seed*/) {
  return Deliver(Ask("mutate" + Field(data, size)), data, room);
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* data, std::size_t size,
                                                 const std::uint8_t* donor, std::size_t donor_size,
                                                 std::uint8_t* out, std::size_t room,
                                                 unsigned /*seed*/) {
  return Deliver(Ask("mutate" + Field(data, size) + Field(donor, donor_size)), out, room);
}
