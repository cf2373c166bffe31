// Inductor draws other random numbers than eager, by whichever name it is reached.
#pragma once

#include <string_view>

namespace branchsmith::oracles {

// What follows the last step of a pipeline, as in "split | inductor".
inline std::string_view BackendOf(std::string_view pipeline) {
  // Only Thunder's options, which are a JSON object, can hold a bar of their own.
  const std::size_t bar = pipeline.rfind(" | ", pipeline.find('{'));
  return pipeline.substr(bar == std::string_view::npos ? 0 : bar + 3);
}

// Alone, in one of its modes, after a split or as Thunder's fallback.
inline bool UsesInductor(std::string_view pipeline) {
  const std::string_view last = BackendOf(pipeline);
  if (last.find(':') < last.find('(')) return false;  // module:callable
  return last.starts_with("inductor") || last == "reduce-overhead" ||
         last.starts_with("max-autotune") || last.starts_with("thunder");
}

}  // namespace branchsmith::oracles
