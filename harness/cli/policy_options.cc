// The options that say what programs are made of.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "generators/operators/operators.h"
#include "harness/cli/options.h"
#include "harness/error.h"
#include "harness/protocol/contracts.h"

namespace branchsmith::cli {
namespace {

Error Unknown(const char* flag, const char* what, const std::string& name) {
  return Error(fmt::format("{}: there is no {} '{}'; `branchsmith constructs` lists them", flag,
                           what, name));
}

std::set<std::string> ConstructNames(const char* flag, const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    if (std::ranges::count(generators::kFamilies, name) == 0 &&
        generators::ConstructNamed(name) == nullptr) {
      throw Unknown(flag, "family or construct", name);
    }
  }
  return {names.begin(), names.end()};
}

}  // namespace

std::string Unqualified(std::string name) {
  const std::size_t aten = name.find("aten.");
  name.erase(0, aten == std::string::npos ? name.rfind('.') + 1 : aten + 5);
  return name.substr(0, name.find('.'));
}

generators::Policy PolicyOf(const Options& options) {
  generators::Policy policy{.focus = ConstructNames("--focus", options.focus),
                            .without = ConstructNames("--without", options.without),
                            .device = options.device};
  const protocol::Target& target = options.pipeline.target;
  if (!options.pipeline.text.empty() && !options.pipeline.IsExact()) policy.AimAtBackend();
  if (target.is_front_end) policy.AimAtExport();
  policy.has_blocks = options.device != "cpu" || target.is_interpreted;
  policy.options = target.options;
  if (options.device != "cpu") policy.options.emplace_back("-_inductor.cpp.");
  for (const std::string& name : policy.without) {
    const generators::Construct* const construct = generators::ConstructNamed(name);
    if (construct != nullptr && construct->Is(generators::kIsBasic)) {
      throw Error(fmt::format("--without: every program may need '{}'", name));
    }
  }
  for (const std::string& name : policy.focus) {
    const generators::Construct* const construct = generators::ConstructNamed(name);
    if (policy.is_exported && (construct != nullptr ? !construct->NeedsDense() : name != "graphs"))
      throw Error(
          fmt::format("--focus: '{}' is not in the family graphs, and cannot be exported", name));
    if (construct != nullptr ? policy.Excludes(*construct) : policy.without.contains(name)) {
      throw Error(fmt::format("--without rules out '{}', which --focus asks for", name));
    }
  }
  for (const std::string& name : options.operators) {
    if (!generators::OperatorNames().contains(Unqualified(name))) {
      throw Unknown("--operators", "operator", name);
    }
    policy.support.operators.insert(Unqualified(name));
  }
  for (const std::string& name : options.dtypes) {
    const std::optional<generators::Dtype> dtype = generators::DtypeNamed(Unqualified(name));
    if (!dtype) throw Unknown("--dtypes", "dtype", name);
    policy.support.dtypes.insert(*dtype);
  }
  return policy;
}

generators::Policy WithinContract(generators::Policy policy, const Options& options) {
  const oracles::Contract contract = protocol::ContractOf(options.pipeline.target.name);
  const auto leave_out = [&](std::string_view name) {
    if (!policy.focus.contains(std::string(name))) policy.without.emplace(name);
  };
  const auto leave_out_if = [&](bool holds, std::initializer_list<std::string_view> names) {
    if (holds) std::ranges::for_each(names, leave_out);
  };
  leave_out_if(contract.inference_only,
               {"backward", "inner_gradient", "optimizer", "tensor_hook", "transform"});
  leave_out_if(contract.static_shapes,
               {"captured_scalars", "data_dependent_shape", "dynamic_shapes", "new_number",
                "new_size", "shape_hints", "sign_of_zero", "varying_size"});
  // A write to a copy is lost on the tensor that it should have been a view of.
  for (const generators::Construct& each : generators::Constructs())
    leave_out_if(
        each.Is(generators::kWrites) && (!contract.writes_inputs || contract.returns_copies),
        {each.name});
  // A split leaves the rest to eager.
  if (options.pipeline.HasSteps()) return policy;
  policy.support.without_keywords = contract.without_keywords;
  for (const std::string& name :
       options.operators.empty() ? contract.operators : std::vector<std::string>())
    policy.support.operators.insert(Unqualified(name));
  for (const std::string& name :
       options.dtypes.empty() ? contract.dtypes : std::vector<std::string>()) {
    if (const auto dtype = generators::DtypeNamed(name)) policy.support.dtypes.insert(*dtype);
  }
  return policy;
}

std::string SearchOf(const Options& options) {
  // Stored campaigns are looked up by this id, so a new option may change it only when it is given.
  std::string text = fmt::format("{} {} {} {}", options.pipeline.text, options.device,
                                 options.no_triage, options.minimize);
  for (const auto& names : {options.focus, options.without, options.operators, options.dtypes})
    text += fmt::format("; {}", fmt::join(std::set(names.begin(), names.end()), ","));
  return triage::IdOf(options.is_sweep ? text + "; sweep" : text);
}

}  // namespace branchsmith::cli
