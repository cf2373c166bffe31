// A record lists its fields once; the trace file, the worker's replies and the driver's parser
// all read that list, so they cannot drift apart.
#pragma once

#include <string_view>

namespace branchsmith::oracles {

template <class Visitor, class... Members>
void VisitFields(Visitor& visit, std::string_view names, Members&... members) {
  const auto next_name = [&names] {
    const std::string_view name = names.substr(0, names.find(','));
    names.remove_prefix(name.size() == names.size() ? name.size() : name.size() + 2);
    return name;
  };
  (visit(next_name(), members), ...);
}

template <class T>
concept Record = requires { typename T::IsRecord; };

}  // namespace branchsmith::oracles

#define BRANCHSMITH_FIELDS(...)                                            \
  using IsRecord = void;                                                   \
  template <class Visitor>                                                 \
  void Fields(Visitor&& visit) {                                           \
    ::branchsmith::oracles::VisitFields(visit, #__VA_ARGS__, __VA_ARGS__); \
  }                                                                        \
  template <class Visitor>                                                 \
  void Fields(Visitor&& visit) const {                                     \
    ::branchsmith::oracles::VisitFields(visit, #__VA_ARGS__, __VA_ARGS__); \
  }
