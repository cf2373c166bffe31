// The options that say what is under test.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "harness/cli/options.h"
#include "harness/error.h"
#include "harness/protocol/pipeline.h"
#include "harness/records.h"

namespace branchsmith::cli {
namespace {

bool IsName(std::string_view text, std::string_view also) {
  return !text.empty() && std::ranges::all_of(text, [&](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c >= 0x80 || also.find(c) != std::string::npos;
  });
}

void RequireArch(const protocol::Target& target) {
  if (target.setting == protocol::Setting::kArch) return;
  const auto taker = std::ranges::find(protocol::BuiltInTargets(), protocol::Setting::kArch,
                                       &protocol::Target::setting);
  throw Error("--arch is for --backend " + taker->name);
}

std::string SupportedOperators(const std::vector<std::string>& names) {
  std::set<std::string> operators;
  for (const std::string& name : names) {
    if (!IsName(name, ".")) throw Error(fmt::format("--supports: '{}' names no operator", name));
    operators.insert(Unqualified(name));
  }
  return fmt::format("{}", fmt::join(operators, ","));
}

Json OptionsAsJson(const std::vector<std::string>& assignments) {
  Json options = Json::object();
  for (const std::string& assignment : assignments) {
    const std::size_t equals = assignment.find('=');
    const std::string key = assignment.substr(0, equals);
    if (equals == std::string::npos || !IsName(key, "."))
      throw Error(fmt::format("--backend-option: '{}' is not NAME=VALUE", assignment));
    const std::string text = assignment.substr(equals + 1);
    static const std::map<std::string, std::string> python = {
        {"True", "true"}, {"False", "false"}, {"None", "null"}};
    const auto value = Json::parse(python.contains(text) ? python.at(text) : text, nullptr,
                                   /*allow_exceptions=*/false);
    options[key] = value.is_discarded() ? Json(text) : value;
  }
  return options;
}

}  // namespace

protocol::Pipeline PipelineOf(const Options& options, bool is_fuzzing) {
  protocol::Pipeline pipeline = protocol::Pipeline::Parse(options.backend);
  if (is_fuzzing && pipeline.target.name.empty()) pipeline = pipeline.WithTarget("eager");
  const protocol::Target target = pipeline.target;
  if (!options.pass.empty()) {
    if (!IsName(options.pass, ".:") || std::ranges::count(options.pass, ':') != 1)
      throw Error(fmt::format("--pass: '{}' is not module:callable", options.pass));
    pipeline = pipeline.WithStep("pass", options.pass);
  }
  if (options.split || !options.supports.empty() || options.random_cuts.value_or(false)) {
    pipeline =
        pipeline.WithStep(options.random_cuts.value_or(is_fuzzing) ? "random-split" : "split",
                          SupportedOperators(options.supports));
  }
  if (target.is_interpreted && options.device != "cpu")
    throw Error(fmt::format("{} stands in for a GPU; on a real one, use --backend {}", target.name,
                            target.like));
  if (!options.arch.empty()) {
    const std::string number = options.arch.substr(options.arch.starts_with("sm_") ? 3 : 0);
    RequireArch(target);
    if (number.empty() ||
        number.find_first_not_of("0123456789") < number.size() - number.ends_with('a'))
      throw Error(fmt::format("--arch: '{}' is not an architecture such as sm_90", options.arch));
    // Triton adds the letter by itself.
    const std::string arch = "sm_" + number.substr(0, number.find('a'));
    pipeline = pipeline.WithTarget(target.name, arch == "sm_90" ? "" : arch);
  }
  if (!options.backend_options.empty()) {
    if (target.name.empty()) throw Error("--backend-option needs --backend");
    pipeline = pipeline.WithOptions(OptionsAsJson(options.backend_options));
  }
  if (target.is_front_end && (!is_fuzzing || pipeline.text != target.name))
    throw Error(target.name +
                " is a front end, which only fuzz takes, without passes, splits or options; check "
                "finds it in a script");
  return pipeline;
}

}  // namespace branchsmith::cli
