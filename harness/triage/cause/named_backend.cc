#include "harness/triage/cause/named_backend.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "harness/protocol/contracts.h"
#include "harness/protocol/pipeline.h"
#include "harness/records.h"
#include "harness/strings.h"
#include "harness/triage/cause/python_files.h"

namespace branchsmith::triage {
namespace {

std::string PythonValue(const Json& value) {
  if (value.is_boolean()) return value ? "True" : "False";
  if (!value.is_structured()) return value.is_null() ? "None" : Dump(value);
  std::vector<std::string> items;
  for (const auto& [key, item] : value.items())
    items.push_back((value.is_object() ? Dump(key) + ": " : "") + PythonValue(item));
  return value.is_object() ? fmt::format("{{{}}}", fmt::join(items, ", "))
                           : fmt::format("[{}]", fmt::join(items, ", "));
}

// The program with a function of its own in the place of torch.compile.
std::string Exporting(std::string source, bool is_packaged) {
  const std::string definition = fmt::format(
      R"(

def exported(function, dynamic=False):
    class Model(torch.nn.Module):
        def forward(self, *args):
            return function(*args)

    def call(*args):
        if not made:
            shapes = tuple([torch.export.Dim.AUTO] * x.dim() if dynamic else None for x in args)
            program = torch.export.export(Model(), args, dynamic_shapes=(shapes,))
            made.append({})
        return made[0](*args)

    made = []
    return call
)",
      is_packaged
          ? "torch._inductor.aoti_load_package(torch._inductor.aoti_compile_and_package(program))"
          : "program.module()");
  for (const char* plain : {", backend='eager'", ", backend=\"eager\""})
    source = ReplaceAll(std::move(source), plain, "");
  source = ReplaceAll(std::move(source), "torch.compile(", "exported(");
  const std::size_t first_definition = source.find("\n\ndef ");
  return source.insert(
      first_definition == std::string::npos ? source.find("\n\n") : first_definition, definition);
}

}  // namespace

std::string NamingItsBackend(std::string source, const std::string& backend) {
  const protocol::Pipeline tested = protocol::Pipeline::Parse(backend);
  if (tested.target.is_front_end)
    return Exporting(std::move(source), tested.target.stage != protocol::Stage::kCapture);
  const protocol::Pipeline built = tested.UnderContract();
  const auto& [module, name, options] = built.parts.back();
  const std::size_t colon = name.find(':');
  const bool is_callable = colon != std::string::npos;
  if (backend == "eager" ||
      (is_callable && name.find_first_of(" /\\'\"#;()\n") != std::string::npos))
    return source;
  std::vector<std::string> imports = {"torch"};
  std::string spelled = is_callable ? ReplaceAll(name, ":", ".") : PythonLiteral(name);
  if (tested.IsInTorch()) {
    imports.insert(imports.end(), built.contract.imports.begin(), built.contract.imports.end());
    if (is_callable) imports.push_back(name.substr(0, colon));
    if (!options.empty()) spelled += ", options=" + PythonValue(Json::parse(options));
  } else {
    imports.emplace_back("branchsmith.backends.pipeline");
    const Json clauses = protocol::ClausesForSplit(built.contract);
    spelled = fmt::format(
        "branchsmith.backends.pipeline.build({}{})", PythonValue(ToJson(built.parts)),
        clauses.empty() || !tested.HasSteps() ? "" : ", contract=" + PythonValue(clauses));
  }
  for (const char* plain : {"backend='eager'", "backend=\"eager\""})
    source = ReplaceAll(std::move(source), plain, "backend=" + spelled);
  return ReplaceAll(std::move(source), "import torch\n",
                    fmt::format("import {}\n", fmt::join(imports, ", ")));
}

}  // namespace branchsmith::triage
