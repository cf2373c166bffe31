#include "harness/protocol/pipeline.h"

#include <map>

#include "harness/protocol/contracts.h"

namespace branchsmith::protocol {
namespace {

constexpr std::string_view kBar = " | ";

std::string Spelled(const Pipeline::Part& part) {
  const auto& [module, name, argument] = part;
  return argument.empty() ? name : name + "(" + argument + ")";
}

Pipeline::Part PartIn(const std::string& text) {
  const std::size_t open = text.ends_with(')') ? text.find('(') : std::string::npos;
  if (open == std::string::npos) return {"", text, ""};
  return {"", text.substr(0, open), text.substr(open + 1, text.size() - open - 2)};
}

std::string StepsOf(const Pipeline& pipeline) {
  return pipeline.text.substr(0, pipeline.text.size() - Spelled(pipeline.parts.back()).size());
}

// An architecture that is the only option is spelled alone.
Json OptionsOf(const Pipeline& pipeline) {
  const std::string& argument = pipeline.parts.back()[2];
  if (argument.empty()) return Json::object();
  const bool is_arch = pipeline.target.setting == Setting::kArch && !argument.starts_with('{');
  return is_arch ? Json{{"arch", argument}} : Json::parse(argument);
}

}  // namespace

Pipeline Pipeline::Parse(const std::string& text) {
  static const std::map<std::string, std::string> modules = {{"pass", "steps.user_pass"},
                                                             {"split", "steps.split"},
                                                             {"random-split", "steps.split"},
                                                             {"until-split", "steps.own_split"}};
  Pipeline pipeline{.parts = {}};
  std::string rest = text;
  // A target's options may hold a bar of their own.
  for (std::size_t bar = rest.find(kBar); bar != std::string::npos; bar = rest.find(kBar)) {
    const auto [none, name, argument] = PartIn(rest.substr(0, bar));
    if (!modules.contains(name)) break;
    pipeline.text +=
        Spelled(pipeline.parts.emplace_back(Part{modules.at(name), name, argument})) + kBar.data();
    rest.erase(0, bar + kBar.size());
  }
  Part& last = pipeline.parts.emplace_back(PartIn(rest));
  pipeline.text += Spelled(last);
  pipeline.target = TargetNamed(last[1]);
  if (!pipeline.target.is_in_torch) last[0] = pipeline.target.module;
  return pipeline;
}

bool Pipeline::MayFallBack() const {
  return ContractOf(target.name).own_kernels || (!target.name.empty() && target.module.empty());
}

oracles::Promises Pipeline::Promises() const {
  return {text, IsExact(), target.has_own_generator, ContractOf(target.name)};
}

Pipeline Pipeline::UnderContract() const {
  Pipeline built = *this;
  built.contract = ContractOf(target.name);
  if (!built.contract.options.empty()) {
    Json options = Json::parse(built.contract.options);
    options.update(OptionsOf(*this), /*merge_objects=*/true);
    built.parts.back()[2] = Dump(options);
  }
  std::vector<Part> imports;
  // A target's own file may have to prepare for them.
  if (!built.contract.imports.empty() && !target.module.empty())
    imports.push_back({target.module, "import", ""});
  for (const std::string& module : built.contract.imports)
    imports.push_back({"", "import", module});
  built.parts.insert(built.parts.begin(), imports.begin(), imports.end());
  return built;
}

Pipeline Pipeline::WithStep(const std::string& name, const std::string& argument) const {
  return Parse(StepsOf(*this) + Spelled({"", name, argument}) + kBar.data() +
               Spelled(parts.back()));
}

Pipeline Pipeline::WithTarget(const std::string& name, const std::string& setting) const {
  return Parse(StepsOf(*this) + Spelled({"", name, setting}));
}

Pipeline Pipeline::WithOptions(const Json& options) const {
  Json all = OptionsOf(*this);
  all.update(options);
  // The plain JSON type sorts the keys, so that the order of flags does not change the text.
  return WithTarget(target.name, Dump(nlohmann::json(all)));
}

Pipeline Pipeline::WithoutSteps() const { return Parse(Spelled(parts.back())); }

}  // namespace branchsmith::protocol
