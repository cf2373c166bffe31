#include "harness/pool/pipeline.h"

#include "oracles/streams.h"

namespace branchsmith::pool {
namespace {

std::string Called(const std::string& name, const std::string& argument) {
  return argument.empty() ? name : name + "(" + argument + ")";
}

}  // namespace

Pipeline Pipeline::Parse(const std::string& text) {
  // Only Thunder's options, which are a JSON object, can hold a bar of their own.
  const std::size_t bar = text.rfind(" | ", text.find('{'));
  const std::size_t start = bar == std::string::npos ? 0 : bar + 3;
  const std::size_t open = text.ends_with(')') ? text.find('(', start) : std::string::npos;
  if (open == std::string::npos) return {text.substr(0, start), text.substr(start)};
  return {text.substr(0, start), text.substr(start, open - start),
          text.substr(open + 1, text.size() - open - 2)};
}

void Pipeline::AddStep(const std::string& name, const std::string& argument) {
  steps += Called(name, argument) + " | ";
}

bool Pipeline::IsInductor() const { return oracles::UsesInductor(backend) && backend != "thunder"; }

bool Pipeline::HasNameInTorch() const {
  return steps.empty() && settings.empty() && backend != "thunder" &&
         backend.find('-') == std::string::npos;
}

std::string Pipeline::Text() const { return steps + Called(backend, settings); }

}  // namespace branchsmith::pool
