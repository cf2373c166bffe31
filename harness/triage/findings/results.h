// What a command has found out, ready for any report.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "harness/explore/explorer.h"
#include "harness/files.h"
#include "harness/protocol/messages.h"
#include "harness/triage/findings/cause.h"
#include "oracles/evidence.h"
#include "oracles/fields.h"
#include "oracles/ratchet.h"

namespace branchsmith::triage {

// Stored by number.
enum class Verdict : std::uint8_t { kAgree, kDiffer, kInconclusive, kInvalid, kNotCompiled };

constexpr Verdict LastOf(Verdict /*any*/) { return Verdict::kNotCompiled; }
std::string_view NameOf(Verdict verdict);

// The pipeline up to one stage, run on its own.
struct StageRun {
  Stage stage = Stage::kUnlocated;
  std::string backend;
  bool differs = false;
  // These two are not stored.
  bool passes = false;                   // a run has been right up to and at the event in question
  std::vector<oracles::Evidence> found;  // at that event, if it was run
  BRANCHSMITH_FIELDS(stage, backend, differs)
};

// An entry of a known list that describes a finding.
struct Recognition {
  std::string name;  // empty if there is none
  std::string title;
  std::string link;
  bool is_certain = false;  // the bug's neutraliser removes it, and not only its signature fits
  BRANCHSMITH_FIELDS(name, title, link, is_certain STORED_AS(certain))
};

// In how many of its runs a finding has shown.
struct Rate {
  [[nodiscard]] bool IsIntermittent() const { return shown < runs; }
  // After this many runs without it, it is most likely gone.
  [[nodiscard]] int RunsToShow() const { return IsIntermittent() ? 6 * runs / shown : 1; }

  int shown = 0;
  int runs = 0;
  BRANCHSMITH_FIELDS(shown, runs)
};

enum class Novelty : std::uint8_t { kKnown, kUpstream, kNew };
BRANCHSMITH_NAMES(Novelty, "known", "upstream", "new")

// How a finding compares with another interpreter's. kUnknown if that one could not be compared.
enum class Change : std::uint8_t { kNone, kNew, kFixed, kBoth, kUnknown };
BRANCHSMITH_NAMES(Change, "", "new", "fixed", "both", "unknown")

inline constexpr const char* kNoReason = "no reason given";
inline constexpr const char* kNoGraphs = "no graph was captured, so everything ran eagerly";

// Where a difference comes from, and how to get around it. What could not be told is empty.
struct Blame {
  std::string module;  // a path as in `named_modules()`
  std::string file;
  int line = 0;
  std::string source;  // that line
  std::string operation;
  std::string component;
  std::string workaround;  // Python, or what to change
  std::string workaround_script;
  std::string graph_repro;
  std::vector<std::string> limits;  // how far it got, where it could not tell, and why
  BRANCHSMITH_FIELDS(module, file, line, source, operation STORED_AS(operator), component,
                     workaround, workaround_script, graph_repro, limits)
};

struct Finding {
  // A fuzzer's finding has a title of its own, which names the cause.
  [[nodiscard]] const std::string& Title() const { return title.empty() ? evidence.title : title; }
  [[nodiscard]] Novelty NoveltyOf() const {
    return !known.name.empty() ? Novelty::kKnown : is_upstream ? Novelty::kUpstream : Novelty::kNew;
  }
  void Remark(const std::string& more) { remark += (remark.empty() ? "" : "; ") + more; }

  std::string id;
  std::string title;
  oracles::Evidence evidence;
  std::string script;  // as the user named it
  std::string source;  // of the script, reduced if it was generated
  Stage stage = Stage::kUnlocated;
  std::vector<StageRun> stages;
  protocol::Divergence divergence;
  protocol::Submodule submodule;  // the first that differs, if graphs are split
  std::vector<oracles::Frame> frames;
  Cause cause;
  Rate rate;
  bool is_confirmed = false;  // in a fresh process
  bool is_ratchet = false;    // its two sides are the baseline and now
  bool is_upstream = false;   // it also shows without the backend that is being fuzzed
  Change change = Change::kNone;
  Recognition known;
  std::vector<std::string> could_be;   // the known bugs whose signature it has, the likeliest first
  std::vector<std::string> ruled_out;  // those of them whose neutraliser does not remove it
  bool is_blamed = false;
  Blame blame;
  bool fails = true;
  std::string remark;  // why it does not fail, or what is wrong with its reproducer
  std::string repro;   // empty if there is none
  // A short reproducer as torch's tracker wants it. It is stored as part of issue.md.
  std::string script_for_issue;
  std::optional<bool> needs_vectors;  // if that is known before its reproducer is tried
  bool is_from_earlier_run = false;   // of the campaign that this run resumes
  int programs = 1;                   // that showed it
  double seconds = 0;                 // that it took to reduce and confirm
  BRANCHSMITH_FIELDS(id, title, evidence, script, source, stage, stages STORED_AS(rungs),
                     divergence, submodule, frames, cause, is_confirmed, is_ratchet, is_upstream,
                     known, could_be, fails, remark, repro, programs, seconds, rate, change,
                     ruled_out, is_blamed, blame)
};

// Which part of the conformance table a program of `sweep` belongs to.
struct Swept {
  std::string backend;
  std::string name;   // of the operator; empty if it is no such program
  std::string entry;  // of OpInfo
  std::string dtype;
  std::string form;
  std::uint64_t turn = 0;
  int samples = 0;
  bool is_uncaptured = false;  // Dynamo left the operator to eager
  bool is_upstream = false;    // it differs without the backend too
  BRANCHSMITH_FIELDS(backend, name, entry, dtype, form, turn, samples, is_uncaptured, is_upstream)
};

// The dtypes of each operator.
using Cells = std::map<std::string, std::set<std::string>>;

struct Case {
  [[nodiscard]] bool IsDeclined() const { return !declined.empty(); }

  std::string path;
  Verdict verdict = Verdict::kAgree;
  std::string why;            // for the last three verdicts, or if it is cut short
  std::string declined;       // the backend's reason, if that is why
  bool is_cut_short = false;  // it differs, and the part not yet judged might fail
  int calls = 0;
  int compared_calls = 0;
  double resolution = -1;  // as Judgement::resolution
  int graphs = 0;
  std::vector<oracles::Explanation> explained;
  std::vector<std::string> not_compared;
  std::vector<std::string> notes;
  std::vector<explore::Outcome> unreached;  // branches that only ever went the way given
  int explored_calls = 0;
  std::vector<oracles::Profile> functions;  // with a baseline
  std::vector<Finding> findings;
  std::vector<std::string> constructs;  // of a generated program
  protocol::BackendWork backend_work;
  std::vector<std::string> backends;  // those it names, and those of torch that they use
  bool uses_gpu = false;
  double seconds = 0;
  Swept swept;
  std::string finding;  // in a campaign, the id of the one that it shows
  // With which `blame` runs it as `check` has; none if it cannot.
  std::vector<std::string> blame_arguments;
  BRANCHSMITH_FIELDS(swept, backend_work, path, verdict, why, declined, is_cut_short, calls, graphs,
                     explained, not_compared, notes, unreached, explored_calls, constructs, seconds,
                     compared_calls, resolution)
};

struct Results {
  bool is_campaign = false;
  bool is_unfinished = false;  // a difference was seen, and neither confirmed nor ruled out
  std::vector<Case> cases;
  std::vector<Finding> findings;
  std::vector<Recognition> fixed;  // earlier findings and known bugs that no longer show
  std::map<std::string, std::string> environment;
  std::map<std::string, std::size_t> counts;  // more statistics, by their name in the JSON
  double seconds = 0;
  std::map<std::string, Cells> planned;  // of sweeps, by their backends
  bool has_more_to_do = false;           // a sweep has run out of time
  BRANCHSMITH_FIELDS(is_campaign, is_unfinished, cases, findings, fixed, environment, counts,
                     seconds)

  [[nodiscard]] int Count(Verdict verdict) const;
  [[nodiscard]] int Graphs() const;
  [[nodiscard]] protocol::BackendWork BackendWork() const;
  // How many programs the backend declined, by the reason that it gave.
  [[nodiscard]] std::map<std::string, int> Declined() const;
  [[nodiscard]] int ExitStatus() const;
};

// "graph2_thunder_1", as its reproducer is named. `tested` is as in protocol/pipeline.h.
std::string NameOf(const protocol::Submodule& submodule, const std::string& tested);

// Absolute.
fs::path FolderOf(const Finding& finding, const fs::path& out);

// Eight hex digits that depend on nothing but the text.
std::string IdOf(std::string_view text);

}  // namespace branchsmith::triage
