// Changes one value of a JSON text, since most changes to its bytes get no further than the parser.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "generators/rng.h"
#include "oracles/fields.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

namespace branchsmith::fuzz {

// With one item in every list, at any depth.
template <class T>
T Filled() {
  T value{};
  if constexpr (oracles::Record<T>) {
    value.Fields([]<class Member>(std::string_view /*name*/, Member& member) {
      if constexpr (std::is_class_v<Member>) member = Filled<Member>();
    });
  } else if constexpr (requires { value.emplace_back(); }) {
    value.push_back(Filled<typename T::value_type>());
  }
  return value;
}

inline void Gather(nlohmann::json& value, std::vector<nlohmann::json*>& all) {
  all.push_back(&value);
  if (!value.is_structured()) return;
  for (nlohmann::json& part : value) Gather(part, all);
}

inline void ChangeOneValue(nlohmann::json& whole, generators::Rng& rng) {
  static const auto odd = nlohmann::json::parse(
      R"([null, true, -2, -1, 0, 1, 2, 7, 255, 2147483647, -2147483648, 1e300, "", [], {}])");
  std::vector<nlohmann::json*> all;
  Gather(whole, all);
  nlohmann::json& value = *rng.Pick(all);
  if (value.is_string() && rng.Percent(70)) {
    auto text = value.get<std::string>();
    const std::size_t size = text.size();
    text.resize(size + 32);
    text.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(text.data()), size, text.size()));
    value = text;
  } else if (value.is_array() && !value.empty() && rng.Percent(70)) {
    if (rng.Percent(50)) return value.erase(std::size_t{0});
    value.push_back(nlohmann::json(value.front()));
  } else {
    value =
        rng.Percent(50) ? *rng.Pick(all) : odd[rng.Within({0, static_cast<int>(odd.size()) - 1})];
  }
}

// `sound` gives an input to start from.
inline std::size_t Mutate(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed,
                          const std::function<std::string(generators::Rng&)>& sound) {
  generators::Rng rng(seed, 0);
  if (rng.Percent(15)) return LLVMFuzzerMutate(data, size, room);
  auto json = nlohmann::json::parse(data, data + size, nullptr, /*allow_exceptions=*/false);
  if (!json.is_object() || rng.Percent(1)) json = nlohmann::json::parse(sound(rng));
  ChangeOneValue(json, rng);
  const std::string text = json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  if (text.size() > room) return size;
  std::ranges::copy(text, data);
  return text.size();
}

}  // namespace branchsmith::fuzz
