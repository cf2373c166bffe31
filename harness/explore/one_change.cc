#include "harness/explore/one_change.h"

#include <algorithm>
#include <cstdint>

namespace branchsmith::explore {
namespace {

// Every variant is compiled, so a call with many arguments gets only its first few changed.
constexpr std::size_t kChangedInputs = 3;

std::string InputName(std::size_t index) { return "inputs[" + std::to_string(index) + "]"; }

std::string Rebind(std::size_t index, const std::string& before, const std::string& after) {
  return InputName(index) + " = " + before + InputName(index) + after;
}

void AddTensorChanges(const std::vector<Input>& inputs, const std::vector<std::size_t>& tensors,
                      std::vector<std::string>& changes) {
  std::vector<std::int64_t> sizes;
  for (const std::size_t i : tensors) {
    const Input& input = inputs[i];
    for (const std::int64_t size : input.sizes) {
      if (size > 0 && std::ranges::count(sizes, size) == 0) sizes.push_back(size);
    }
    if (!input.sizes.empty()) changes.push_back(Rebind(i, "restrided(", ")"));
    if (input.is_floating) changes.push_back(Rebind(i, "with_other_requires_grad(", ")"));
    for (const std::size_t j : tensors) {
      if (j <= i || inputs[j].sizes != input.sizes || inputs[j].dtype != input.dtype) continue;
      changes.push_back(InputName(j) + " = " + InputName(i));
    }
  }
  sizes.resize(std::min(sizes.size(), kChangedInputs));
  // Dimensions of one size usually have to stay equal. The first change makes the size symbolic,
  // and the second runs that code on a size that it was not compiled for.
  for (const std::int64_t size : sizes) {
    for (const int growth : {1, 3}) {
      changes.push_back("resize(inputs, " + std::to_string(size) + ", " +
                        std::to_string(size + growth) + ")");
    }
  }
  if (!tensors.empty()) changes.emplace_back("change_dtype(inputs)");
}

// What torch.compile would only compile anew. An exported program has the example's graph for it.
void AddChangesForExport(std::size_t index, const Input& input, std::vector<std::string>& changes) {
  changes.push_back(Rebind(index, "stacked(", ")"));
  if (!input.sizes.empty() && input.sizes.front() > 1) {
    changes.push_back(Rebind(index, "first_row(", ")"));
    changes.push_back("resize(inputs, " + std::to_string(input.sizes.front()) + ", 1)");
  }
  if (!input.is_floating) return;
  // These part an argument from its aliases, and may take `torch.cond` the other way.
  changes.push_back(Rebind(index, "moved(", ", shift=1)"));
  changes.push_back(Rebind(index, "moved(", ", scale=-1, shift=-1)"));
}

void AddScalarChanges(std::size_t index, const std::string& kind,
                      std::vector<std::string>& changes) {
  if (kind == "bool") return changes.push_back(Rebind(index, "not ", ""));
  changes.push_back(Rebind(index, "", " + 1"));
  changes.push_back(Rebind(index, "", " + 2"));
  changes.push_back(InputName(index) + (kind == "int" ? " = 0" : " = 0.0"));
  if (kind == "float") changes.push_back(InputName(index) + " = -0.0");
}

}  // namespace

std::vector<std::string> OneThingChanged(const std::vector<Input>& inputs) {
  std::vector<std::size_t> tensors;
  std::vector<std::size_t> scalars;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    std::vector<std::size_t>& group = inputs[i].kind == "tensor" ? tensors : scalars;
    if (inputs[i].kind != "other" && group.size() < kChangedInputs) group.push_back(i);
  }
  std::vector<std::string> changes;
  AddTensorChanges(inputs, tensors, changes);
  for (const std::size_t i : tensors) {
    if (inputs[i].is_exported) AddChangesForExport(i, inputs[i], changes);
  }
  for (const std::size_t i : scalars) AddScalarChanges(i, inputs[i].kind, changes);
  changes.emplace_back("switch_training(function, inputs)");
  return changes;
}

}  // namespace branchsmith::explore
