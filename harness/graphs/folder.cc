#include "harness/graphs/folder.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "harness/error.h"
#include "harness/graphs/manifest.h"
#include "harness/graphs/picture.h"
#include "harness/graphs/sources.h"
#include "harness/limits.h"
#include "harness/protocol/pipeline.h"

namespace branchsmith::graphs {
namespace {

constexpr const char* kManifest = "manifest.json";
constexpr const char* kSubmodules = "submodules/";

// The files to write, by their path below the folder.
struct Files {
  void AddData(const std::string& folder, const Graph& graph) {
    for (const char* ending : {".inputs.pt", ".outputs.pt"}) {
      const fs::path file = graph.exported.data + ending;
      if (fs::exists(file)) copies[folder + graph.name + ending] = file;
    }
  }

  [[nodiscard]] std::set<std::string> Names() const {
    std::set<std::string> names = {kManifest, "manifest.txt"};
    for (const auto& [name, text] : texts) names.insert(name);
    for (const auto& [name, file] : copies) names.insert(name);
    return names;
  }

  std::map<std::string, std::string> texts;
  std::map<std::string, fs::path> copies;
};

Files FilesOf(const Survey& survey, const Settings& settings) {
  Files files;
  for (const Frame& frame : survey.frames) {
    for (const Graph& graph : frame.graphs) {
      files.texts[graph.name + ".py"] = GraphSource(graph, frame);
      files.texts[graph.name + ".svg"] = PictureOf(graph.name, graph.exported.nodes);
      files.AddData("", graph);
    }
    for (const Graph& submodule : frame.submodules) {
      const std::string& fallback = submodule.exported.part.fallback;
      const Compiler compiler{
          fallback.empty() ? settings.pipeline.WithoutSteps() : protocol::Pipeline::Parse(fallback),
          settings.saves_inputs};
      const std::string stem = kSubmodules + submodule.name;
      files.texts[stem + ".py"] = ReproducerSource(submodule, frame, compiler);
      if (settings.benchmarks)
        files.texts[stem + "_benchmark.py"] = BenchmarkSource(submodule, frame, compiler);
      files.AddData(kSubmodules, submodule);
    }
  }
  return files;
}

std::set<std::string> WrittenEarlier(const fs::path& out) {
  if (!fs::exists(out / kManifest)) return {};
  const Json manifest = Json::parse(Shallow(ReadFile(out / kManifest), Displayed(out / kManifest)),
                                    nullptr, /*allow_exceptions=*/false);
  std::set<std::string> names;
  if (!manifest.contains("not_captured") || !manifest.contains("files")) return names;
  for (const Json& name : manifest["files"]) {
    const std::string text = name.is_string() ? name.get<std::string>() : "";
    // A manifest from elsewhere must not name a file outside its folder.
    const std::string plain = text.substr(text.starts_with(kSubmodules) ? text.find('/') + 1 : 0);
    if (plain.find('/') == std::string::npos &&
        (plain.starts_with("graph") || plain.starts_with("manifest.")))
      names.insert(text);
  }
  return names;
}

std::string TroubleWith(const fs::path& file, double timeout, pool::Worker& worker) {
  const auto reply = worker.Run(protocol::RunPlainRequest{{.script = file, .timeout = timeout}});
  if (!reply.IsDone()) return fmt::format("on its own it {} {}", NameOf(reply.status), reply.how);
  if (reply.raised.type.empty()) return "";
  return fmt::format("on its own it raises {}: {}", reply.raised.type, reply.raised.message);
}

}  // namespace

void WriteFolder(Survey& survey, const Settings& settings, const fs::path& out,
                 pool::Worker& worker) {
  const Files files = FilesOf(survey, settings);
  const std::set<std::string> earlier = WrittenEarlier(out);
  for (const std::string& name : files.Names()) {
    if (fs::exists(out / name) && !earlier.contains(name))
      throw Error(Displayed(out / name) + " would be overwritten; choose another --out");
  }
  for (const std::string& name : earlier) fs::remove(out / name);
  // First, so that whatever an interrupted run leaves is known to be ours.
  const auto write_manifest = [&] {
    Json manifest = ManifestOf(survey, settings);
    manifest["files"] = files.Names();
    WriteFile(out / kManifest, Dump(manifest, 2) + "\n");
  };
  write_manifest();
  for (const auto& [name, text] : files.texts) WriteFile(out / name, text);
  for (const auto& [name, file] : files.copies) fs::copy_file(file, out / name);
  for (Frame& frame : survey.frames) {
    for (Graph& graph : frame.graphs) {
      if (!graph.trouble.empty()) continue;
      graph.trouble =
          TroubleWith(fs::absolute(out) / (graph.name + ".py"), settings.run.timeout, worker);
    }
  }
  write_manifest();
  WriteFile(out / "manifest.txt", ManifestText(survey));
}

}  // namespace branchsmith::graphs
