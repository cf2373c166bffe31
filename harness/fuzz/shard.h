// One machine's share of a campaign.
#pragma once

#include <cstdint>
#include <string>

namespace branchsmith::fuzz {

// Shard 2 of 8 has the programs with the indices 1, 9, 17 and so on.
struct Shard {
  // From "I/N", where I counts from 0 or from 1. Empty text is the whole. Throws Error.
  static Shard Parse(const std::string& text);

  [[nodiscard]] std::string Name() const;
  [[nodiscard]] bool Has(std::uint64_t index) const { return index % count == number - 1; }
  // How many of the first `programs` belong to this shard.
  [[nodiscard]] std::uint64_t ShareOf(std::uint64_t programs) const {
    return programs / count + (programs % count >= number ? 1 : 0);
  }

  std::uint64_t number = 1;
  std::uint64_t count = 1;
};

}  // namespace branchsmith::fuzz
