// A record lists its fields once; the trace file, the worker's replies and the driver's parser
// all read that list, so they cannot drift apart.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

namespace branchsmith::oracles {

template <class Visitor, class... Members>
void VisitFields(Visitor& visit, std::string_view names, Members&... members) {
  [[maybe_unused]] const auto next_name = [&names] {
    const std::string_view name = names.substr(0, names.find(','));
    names.remove_prefix(name.size() == names.size() ? name.size() : name.size() + 2);
    const std::size_t open = name.find('(');
    return open == name.npos ? name : name.substr(open + 1, name.size() - open - 2);
  };
  (visit(next_name(), members), ...);
}

template <class T>
concept Record = requires { typename T::IsRecord; };

// An enum that is written by its names. A name that it does not have reads as its first.
template <class T>
concept Named = requires(T value) { NamesOf(value); };

template <Named T>
T ValueNamed(std::string_view name) {
  const auto names = NamesOf(T());
  return static_cast<T>((std::ranges::find(names, name) - names.begin()) % std::ssize(names));
}

}  // namespace branchsmith::oracles

#define BRANCHSMITH_NAMES(Enum, ...)                                                      \
  constexpr auto NamesOf(Enum) { return std::to_array<std::string_view>({__VA_ARGS__}); } \
  inline std::string NameOf(Enum value) {                                                 \
    return std::string(NamesOf(value).at(static_cast<int>(value)));                       \
  }

// After a field in BRANCHSMITH_FIELDS, the key that stored files have for it.
#define STORED_AS(key)

#define BRANCHSMITH_FIELDS(...)                                                          \
  using IsRecord = void;                                                                 \
  template <class Visitor>                                                               \
  void Fields(Visitor&& visit) {                                                         \
    ::branchsmith::oracles::VisitFields(visit, #__VA_ARGS__ __VA_OPT__(, ) __VA_ARGS__); \
  }                                                                                      \
  template <class Visitor>                                                               \
  void Fields(Visitor&& visit) const {                                                   \
    ::branchsmith::oracles::VisitFields(visit, #__VA_ARGS__ __VA_OPT__(, ) __VA_ARGS__); \
  }
