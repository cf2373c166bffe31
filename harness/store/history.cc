#include "harness/store/history.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <cctype>
#include <chrono>
#include <ranges>
#include <set>
#include <tuple>
#include <utility>

#include "harness/error.h"
#include "harness/failed_writes.h"
#include "harness/limits.h"
#include "harness/records.h"
#include "harness/store/upgrade.h"
#include "harness/triage/findings/table.h"

namespace branchsmith::store {
namespace {

// A campaign may come from elsewhere, and must not name a file outside its folder.
bool IsPlainName(const std::string& name) {
  return !name.empty() && !name.starts_with('.') && std::ranges::all_of(name, [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '.' || c == '_';
  });
}

// A turn of a sweep may have had more programs when an earlier run took it.
void DropOutdatedTurns(const std::vector<Run>& runs, std::vector<Program>& programs) {
  std::map<std::string, const Run*> by_id;
  for (const Run& run : runs) by_id[run.id] = &run;
  const auto turn_of = [&](const Program& each) {
    const triage::Swept& swept = each.judged.swept;
    return std::tuple(swept.backend, swept.entry, swept.dtype, swept.form);
  };
  const auto is_swept = [&](const Program& each) {
    return !each.judged.swept.name.empty() && by_id.contains(each.run);
  };
  std::map<decltype(turn_of(programs.front())), std::int64_t> latest;
  for (const Program& each : programs | std::views::filter(is_swept))
    latest[turn_of(each)] = std::max(latest[turn_of(each)], by_id[each.run]->started);
  std::erase_if(programs, [&](const Program& each) {
    return is_swept(each) && by_id[each.run]->started < latest[turn_of(each)];
  });
}

// Another shard or night may have found the same id with another program.
void SetAsideOtherFiles(const Entry& entry, const fs::path& out) {
  const fs::path folder = FolderOf(entry.finding, out);
  std::map<std::string, std::string> present;
  for (const auto& [name, text] : entry.files) {
    if (fs::exists(folder / name)) present[name] = ReadFile(folder / name);
  }
  if (std::ranges::includes(entry.files, present)) return;
  const fs::path aside = folder / "earlier" / triage::IdOf(fmt::format("{}", present));
  for (const auto& [name, text] : present) WriteFile(aside / name, text);
}

}  // namespace

std::int64_t Now() {
  // Strictly increasing, even within one millisecond or if the clock is put back.
  static std::atomic<std::int64_t> latest = 0;
  const auto since = std::chrono::system_clock::now().time_since_epoch();
  const std::int64_t now = std::chrono::duration_cast<std::chrono::milliseconds>(since).count();
  std::int64_t before = latest;
  while (!latest.compare_exchange_weak(before, std::max(now, before + 1))) {
  }
  return std::max(now, before + 1);
}

Row RowOf(const Run& run) { return {"run", run.id, Now(), Dump(ToJson(run))}; }

Row RowOf(const Program& program, const Run& run) {
  const std::string key = fmt::format("{}/{}/{}", run.search, run.seed, program.index);
  return {"program", program.key.empty() ? key : program.key, Now(), Dump(ToJson(program))};
}

Row RowOf(const Entry& entry) {
  return {"finding", entry.search + "/" + entry.finding.id, Now(), Dump(ToJson(entry))};
}

void WriteFolder(const Entry& entry, const fs::path& out) {
  for (const auto& [name, text] : entry.files) WriteFile(FolderOf(entry.finding, out) / name, text);
}

void WriteProgramOfCell(const Program& program, const fs::path& out) {
  const fs::path name = ProgramOfCell(program.judged.swept);
  if (program.source.empty() || !IsPlainName(program.finding) ||
      !IsPlainName(name.lexically_relative("cells")))
    return;
  const fs::path file = triage::FolderOf({.id = program.finding}, out) / name;
  TryWriting([&] {
    if (!fs::exists(file)) WriteFile(file, program.source);
  });
}

triage::Finding Unpack(const Entry& entry, const fs::path& out) {
  triage::Finding finding = entry.finding;
  const fs::path folder = triage::FolderOf(finding, out);
  const bool is_written = TryWriting([&] {
    for (const auto& [name, text] : entry.files) {
      if (!fs::exists(folder / name)) WriteFile(folder / name, text);
    }
  });
  if (!is_written) return WithoutFolder(entry);
  finding.evidence.site.file = folder / fs::path(finding.script).filename();
  if (finding.divergence.line > 0) finding.divergence.file = finding.evidence.site.file;
  finding.script = Displayed(finding.evidence.site.file);
  if (!finding.repro.empty()) finding.repro = folder / "repro.py";
  return finding;
}

triage::Finding WithoutFolder(const Entry& entry) {
  triage::Finding finding = entry.finding;
  finding.script = finding.repro = finding.evidence.site.file = "";
  finding.evidence.site.line = finding.divergence.line = 0;
  finding.Remark("its files could not be written");
  return finding;
}

History::History(const fs::path& folder, std::vector<Row> unstored) {
  for (const Row& row : ReadCampaign(folder, std::move(unstored))) {
    try {
      const Json value = Json::parse(Shallow(row.value, "a record of the campaign"));
      if (row.kind == "run") runs.push_back(FromJson<Run>(value));
      if (row.kind == "program") {
        Program& program = programs.emplace_back(FromJson<Program>(value));
        Upgrade(program.judged);
        program.judged.finding = program.finding;
        program.key = row.key;
      }
      if (row.kind == "finding") Upgrade(entries.emplace_back(FromJson<Entry>(value)).finding);
    } catch (const Json::exception& error) {
      throw Error(fmt::format("the campaign in {} has a damaged {}: {}", Displayed(folder),
                              row.kind, error.what()));
    }
  }
  std::ranges::stable_sort(runs, {}, &Run::started);
  DropOutdatedTurns(runs, programs);
  std::ranges::stable_sort(programs, {}, &Program::at);
  std::ranges::stable_sort(entries, {}, &Entry::at);
  std::map<std::string, int> counts;
  for (const Program& program : programs) ++counts[program.finding];
  for (Entry& entry : entries) {
    const auto is_plain = [](const auto& file) { return IsPlainName(file.first); };
    if (!IsPlainName(entry.finding.id) || !std::ranges::all_of(entry.files, is_plain))
      throw Error(fmt::format("the campaign in {} has a damaged finding", Displayed(folder)));
    entry.finding.programs = std::max(1, counts[entry.finding.id]);
  }
}

void History::KeepOnly(const std::string& search) {
  std::erase_if(runs, [&](const Run& run) { return run.search != search; });
  std::erase_if(entries, [&](const Entry& entry) { return entry.search != search; });
  std::set<std::string> ids;
  for (const Run& run : runs) ids.insert(run.id);
  std::erase_if(programs, [&](const Program& program) { return !ids.contains(program.run); });
}

triage::Results History::Results(const fs::path& out, const triage::KnownList& known) const {
  triage::Results results{.is_campaign = true};
  std::set<std::uint32_t> lines;
  for (const Program& program : programs) {
    results.cases.push_back(program.judged);
    WriteProgramOfCell(program, out);
    lines.insert(program.lines.begin(), program.lines.end());
  }
  results.counts["compiler_lines"] = lines.size();
  results.counts["unexamined"] = std::ranges::count_if(results.cases, &triage::Case::is_cut_short);
  // What is upstream in one search may fail another.
  std::vector<Entry> judged = entries;
  for (Entry& entry : judged) known.JudgeFuzzed(entry.finding, entry.torch);
  std::ranges::stable_sort(judged, {},
                           [](const Entry& e) { return std::pair(e.is_fixed, !e.finding.fails); });
  std::set<std::string> listed;
  for (const Entry& entry : judged) {
    if (!listed.insert(entry.finding.id).second) continue;
    if (entry.is_fixed) results.fixed.push_back({entry.finding.id, entry.finding.Title()});
    if (!entry.is_fixed) results.findings.push_back(Unpack(entry, out));
  }
  PutWorstFirst(results.findings);
  // A shard whose last run was cut off may have seen a difference that it never got to.
  std::map<std::string, bool> is_finished;
  std::map<std::string, bool> has_more_to_do;
  for (const Run& run : runs) {
    is_finished[run.search + run.shard] = run.is_finished;
    has_more_to_do[run.search + run.shard] = run.has_more_to_do;
    for (const auto& [name, dtypes] : run.cells) {
      const std::string backend =
          run.environment.contains("backend") ? run.environment.at("backend") : "";
      results.planned[backend][name].insert(dtypes.begin(), dtypes.end());
    }
    results.seconds = std::max(results.seconds, run.before + run.seconds);
    for (const auto& [name, value] : run.environment) results.environment[name] = value;
  }
  results.is_unfinished =
      std::ranges::any_of(is_finished, [](auto& shard) { return !shard.second; });
  results.has_more_to_do =
      std::ranges::any_of(has_more_to_do, [](auto& shard) { return shard.second; });
  return results;
}

std::size_t History::MissingShards() const {
  std::map<std::pair<std::string, std::size_t>, std::set<std::string>> present;
  for (const Run& run : runs) {
    const std::size_t count =
        std::strtoul(run.shard.c_str() + run.shard.rfind('-') + 1, nullptr, 10);
    present[{run.search, count}].insert(run.shard);
  }
  std::size_t missing = 0;
  for (const auto& [campaign, shards] : present)
    missing += std::max(campaign.second, shards.size()) - shards.size();
  return missing;
}

void Absorb(const fs::path& out, const std::string& shard, const std::vector<Row>& rows) {
  std::set<std::map<std::string, std::string>> before;
  for (const Entry& entry : History(out).entries) before.insert(entry.files);
  AddRows(ShardFile(out, shard), rows);
  for (const Entry& entry : History(out).entries) {
    if (before.contains(entry.files) || entry.is_fixed) continue;
    SetAsideOtherFiles(entry, out);
    WriteFolder(entry, out);
  }
}

}  // namespace branchsmith::store
