#include "harness/fuzz/corpus.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <queue>
#include <unordered_set>

#include "generators/ir/encoding.h"
#include "harness/failed_writes.h"
#include "harness/records.h"
#include "harness/triage/findings/results.h"

namespace branchsmith::fuzz {
namespace {

std::string FolderNameOf(std::string backend) {
  std::ranges::replace_if(
      backend, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; }, '-');
  return backend;
}

}  // namespace

SearchCorpus::SearchCorpus(const fs::path& out, const std::string& backend)
    : folder_(fs::absolute(out) / "corpus" / FolderNameOf(backend)) {}

std::vector<SearchCorpus::Entry> SearchCorpus::Read(const pool::Notify& notify) const {
  std::vector<Entry> entries;
  if (!fs::exists(Programs())) return entries;
  for (const fs::directory_entry& file : fs::directory_iterator(Programs())) {
    if (!file.is_regular_file()) continue;
    try {
      entries.push_back({file.path(), generators::Decode(ReadFile(file.path()))});
    } catch (const std::runtime_error& error) {
      notify(fmt::format("{} is not used: {}", Displayed(file.path()), error.what()));
    }
  }
  std::ranges::sort(entries, {}, &Entry::file);
  return entries;
}

fs::path SearchCorpus::FeaturesFile(const std::string& input,
                                    const std::string& environment) const {
  return folder_ / "features" / triage::IdOf(input) / triage::IdOf(environment);
}

std::optional<Features> SearchCorpus::Recall(const std::string& input,
                                             const std::string& environment) const {
  const fs::path file = FeaturesFile(input, environment);
  if (!fs::exists(file)) return std::nullopt;
  try {
    return FromJson<Features>(Json::parse(ReadFile(file)));
  } catch (const Json::exception&) {
    return std::nullopt;  // They are found again by running the program.
  }
}

void SearchCorpus::Remember(const std::string& input, const std::string& environment,
                            const Features& features) {
  const std::scoped_lock lock(mutex_);
  TryWriting([&] { WriteFile(FeaturesFile(input, environment), Dump(ToJson(features))); });
}

bool SearchCorpus::Claim(const std::string& input) {
  const std::scoped_lock lock(mutex_);
  return claimed_.insert(triage::IdOf(input)).second;
}

void SearchCorpus::Drop(const std::vector<Entry>& dropped) {
  for (const Entry& entry : dropped) {
    TryWriting([&] {
      fs::remove(entry.file);
      fs::remove_all(FeaturesFile(Encode(entry.program), "").parent_path());
    });
  }
}

std::vector<std::size_t> Cover(const std::vector<Features>& sets) {
  // Greedy. A set's gain only ever shrinks, so it is counted again only when it comes to the top.
  std::priority_queue<std::pair<std::size_t, std::size_t>> by_gain;
  for (std::size_t index = 0; index < sets.size(); ++index)
    by_gain.emplace(sets[index].size(), index);
  std::unordered_set<std::uint32_t> covered;
  std::vector<std::size_t> chosen;
  while (!by_gain.empty() && by_gain.top().first > 0) {
    const auto [expected, index] = by_gain.top();
    by_gain.pop();
    const std::size_t gain = std::ranges::count_if(
        sets[index], [&](std::uint32_t feature) { return !covered.contains(feature); });
    if (gain < expected) {
      by_gain.emplace(gain, index);
      continue;
    }
    covered.insert(sets[index].begin(), sets[index].end());
    chosen.push_back(index);
  }
  return chosen;
}

}  // namespace branchsmith::fuzz
