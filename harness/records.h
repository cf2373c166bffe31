// Records to and from JSON.
#pragma once

#include <algorithm>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <type_traits>

#include "oracles/fields.h"

namespace branchsmith {

using Json = nlohmann::ordered_json;

template <class T>
constexpr bool kIsPlainJson =
    std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_same_v<T, std::string> ||
    requires { typename T::mapped_type; };

template <class T>
Json ToJson(const T& value) {
  if constexpr (oracles::Record<T>) {
    Json fields = Json::object();
    value.Fields([&](std::string_view name, const auto& member) {
      fields[std::string(name)] = ToJson(member);
    });
    return fields;
  } else if constexpr (oracles::Named<T>) {
    return NameOf(value);
  } else if constexpr (kIsPlainJson<T>) {
    return value;
  } else {
    Json items = Json::array();
    for (const auto& item : value) items.push_back(ToJson(item));
    return items;
  }
}

// A record's missing fields keep their defaults.
template <class T>
T FromJson(const Json& json) {
  T value{};
  if constexpr (oracles::Record<T>) {
    value.Fields([&]<class Member>(std::string_view name, Member& member) {
      const auto found = json.find(std::string(name));
      if (found != json.end()) member = FromJson<Member>(*found);
    });
  } else if constexpr (oracles::Named<T>) {
    value = oracles::ValueNamed<T>(json.get<std::string>());
  } else if constexpr (requires { typename T::mapped_type; }) {
    for (const auto& [key, item] : json.get_ref<const Json::object_t&>())
      value.emplace(key, FromJson<typename T::mapped_type>(item));
  } else if constexpr (kIsPlainJson<T>) {
    // Converting a float that no integer can hold is undefined.
    const bool is_converted = json.is_number_float() && !std::is_floating_point_v<T>;
    constexpr double kLargest = 0x1p62;
    value =
        is_converted
            ? Json(static_cast<std::int64_t>(std::clamp(json.get<double>(), -kLargest, kLargest)))
                  .get<T>()
            : json.get<T>();
    if constexpr (requires { LastOf(value); }) {
      if (value > LastOf(value))
        throw Json::out_of_range::create(401, json.dump() + " stands for nothing", &json);
    }
  } else {
    for (const Json& item : json.get_ref<const Json::array_t&>())
      value.insert(value.end(), FromJson<typename T::value_type>(item));
  }
  return value;
}

// No run counts so far, and adding such numbers up could overflow.
template <class T>
void RefuseHugeCounts(const T& stored) {
  constexpr int kLargest = 1 << 28;
  if constexpr (std::is_same_v<T, int>) {
    if (stored > kLargest || stored < -kLargest)
      throw Json::out_of_range::create(401, std::to_string(stored) + " is no count", nullptr);
  } else if constexpr (oracles::Record<T>) {
    stored.Fields([](std::string_view /*name*/, const auto& member) { RefuseHugeCounts(member); });
  } else if constexpr (requires { stored.second; }) {
    RefuseHugeCounts(stored.second);
  } else if constexpr (std::ranges::range<T> && !std::is_same_v<T, std::string>) {
    for (const auto& item : stored) RefuseHugeCounts(item);
  }
}

// Text from a script need not be valid UTF-8.
inline std::string Dump(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

// With invalid UTF-8 replaced.
inline std::string ValidText(const std::string& text) { return Json::parse(Dump(text)); }

}  // namespace branchsmith
