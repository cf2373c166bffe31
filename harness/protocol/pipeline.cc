#include "harness/protocol/pipeline.h"

#include "oracles/uses_inductor.h"

namespace branchsmith::pool {
namespace {

std::string Called(const std::string& name, const std::string& argument) {
  return argument.empty() ? name : name + "(" + argument + ")";
}

}  // namespace

Pipeline Pipeline::Parse(const std::string& text) {
  const std::size_t start = text.size() - oracles::BackendOf(text).size();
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
