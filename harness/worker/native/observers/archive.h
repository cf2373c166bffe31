// Records as bytes, for files that never outlive a run and so need no version.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

#include "oracles/fields.h"

namespace branchsmith::worker {

template <class T>
void Pack(std::string& out, const T& value) {
  if constexpr (oracles::Record<T>) {
    value.Fields([&](std::string_view, const auto& member) { Pack(out, member); });
  } else if constexpr (std::is_scalar_v<T>) {
    out.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else {
    Pack(out, static_cast<std::uint32_t>(value.size()));
    if constexpr (std::is_same_v<T, std::string>) {
      out += value;
    } else {
      for (const auto& item : value) Pack(out, item);
    }
  }
}

inline std::string_view TakeBytes(std::string_view& in, std::size_t count) {
  if (count > in.size()) throw std::runtime_error("the recorded trace is damaged");
  const std::string_view taken = in.substr(0, count);
  in.remove_prefix(count);
  return taken;
}

template <class T>
void Unpack(std::string_view& in, T& value) {
  if constexpr (oracles::Record<T>) {
    value.Fields([&](std::string_view, auto& member) { Unpack(in, member); });
  } else if constexpr (std::is_scalar_v<T>) {
    TakeBytes(in, sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
  } else {
    std::uint32_t size = 0;
    Unpack(in, size);
    if constexpr (std::is_same_v<T, std::string>) {
      value = TakeBytes(in, size);
    } else {
      value.resize(size);
      for (auto& item : value) Unpack(in, item);
    }
  }
}

}  // namespace branchsmith::worker
