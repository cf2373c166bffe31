#include "harness/fuzz/shard.h"

#include <fmt/format.h>

#include <sstream>

#include "harness/error.h"

namespace branchsmith::fuzz {

Shard Shard::Parse(const std::string& text) {
  constexpr int kMostShards = 1'000'000;
  if (text.empty()) return {};
  int number = -1;
  int count = 0;
  char slash = 0;
  std::istringstream stream(text);
  const bool is_read = (stream >> number >> slash >> count) && stream.eof() && slash == '/';
  if (!is_read || number < 0 || number > count || count < 1 || count > kMostShards)
    throw Error(fmt::format("--shard: '{}' is not I/N with I from 1 to N, as in 2/8", text));
  return {static_cast<std::uint64_t>(number == 0 ? count : number),
          static_cast<std::uint64_t>(count)};
}

std::string Shard::Name() const { return fmt::format("shard-{}-of-{}", number, count); }

}  // namespace branchsmith::fuzz
