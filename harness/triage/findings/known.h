// The lists of known bugs: the one in corpus/, and a project's own. docs/known.md has the format.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "harness/files.h"
#include "harness/triage/findings/severity.h"

namespace branchsmith::triage {

struct KnownBug {
  [[nodiscard]] bool IsOfABackend() const {
    return stage == protocol::Stage::kBackend || stage == protocol::Stage::kSplit;
  }

  [[nodiscard]] bool IsFoundWith(const protocol::Pipeline& tested) const;
  [[nodiscard]] Recognition AsRecognitionOf(const Finding& finding) const;
  [[nodiscard]] bool CanShowOn(const std::map<std::string, std::string>& machine) const;
  // Whether the finding matches this entry. That is proof only if its script has been reduced.
  [[nodiscard]] bool Describes(const Finding& finding) const;
  // Whether the entry names an error, and the compiled side has raised it.
  [[nodiscard]] bool HasErrorOf(const oracles::Evidence& evidence) const;
  // Whether it, or another script of its cause, starts there.
  [[nodiscard]] bool MayStartAt(Stage start) const;
  // Whether the signature tells it from other bugs even in a script that is not reduced.
  [[nodiscard]] bool IsToldByItsError() const { return needs.empty(); }
  // Whether its backend is one that only branchsmith has, so that it shows only under --backend.
  [[nodiscard]] bool NeedsBackendFlag() const;

  std::string name;
  bool is_own = false;  // the project's
  std::string title;
  std::string link;
  std::string severity;               // of its script's finding, for the list in the manual
  std::vector<std::string> versions;  // that have it
  std::string oldest_python;          // on which its script shows it
  std::string newest_python;
  std::string vector_isa;         // without which its script agrees
  std::string script;             // absolute
  std::string backend = "eager";  // that the script asks for
  Stage stage = Stage::kUnlocated;
  std::string symptom;  // words of the finding's title, and not an oracles::Symptom
  std::string error;    // part of the compiled side's error
  std::vector<std::string> other_errors;
  bool any_operator = false;  // the node that diverges need not be among `needs`
  std::vector<std::string> needs;
  std::vector<std::string> unless;
  int spare = 3;  // how many features the reduced script may have beyond `needs`
  protocol::Patches neutraliser;
  std::string same_cause_as;           // the bug whose neutraliser mends this one too
  std::vector<const KnownBug*> twins;  // those that have this one as theirs
  std::string no_neutraliser;          // why none can be written
  BRANCHSMITH_FIELDS(neutraliser, same_cause_as, no_neutraliser, title, link, severity, versions,
                     script, backend, stage, symptom, error, needs, unless, spare, other_errors,
                     any_operator, oldest_python, newest_python, vector_isa)
};

class KnownList {
 public:
  // `shipped` is the corpus's folder. `own` may be empty, and so may `failing` for all severities.
  // Throws Error, naming the file and the entry, for a list that is wrong.
  KnownList(const fs::path& shipped, const fs::path& own, std::set<Severity> failing = {});
  // Its entries point at each other, which a move keeps true and a copy would not.
  KnownList(KnownList&&) = default;
  KnownList& operator=(KnownList&&) = default;

  // The project's come first.
  [[nodiscard]] const std::vector<KnownBug>& bugs() const { return bugs_; }
  // Null if there is none.
  [[nodiscard]] const KnownBug* Named(const std::string& name) const;
  // Null if it is no bug's script.
  [[nodiscard]] const KnownBug* WithScript(const fs::path& script) const;
  // A torch that the shipped list does not know may behave as either neighbour.
  [[nodiscard]] bool IsExpected(const KnownBug& bug, const std::string& torch) const;
  [[nodiscard]] bool Covers(const std::string& torch) const;
  // The expected bugs that describe it.
  [[nodiscard]] std::vector<const KnownBug*> Candidates(const Finding& finding,
                                                        const std::string& torch) const;
  // The bug that an experiment has shown it to be. Otherwise the first candidate that none has
  // ruled out, if the script is reduced or the error tells. Null if there is none.
  [[nodiscard]] const KnownBug* Recognise(const Finding& finding, const std::string& torch) const;
  // Whether the project's list describes the finding, or accepts it by its bug's name or by its id.
  // One that is accepted by id is marked as known.
  bool Accept(Finding& finding) const;
  [[nodiscard]] const std::vector<std::string>& accepted() const { return accepted_; }

  // Lets a finding pass if --fail-on leaves its severity out. Returns whether that is so.
  bool Tolerate(Finding& finding) const;

  // Says whether a campaign's finding is known, and whether it fails.
  void JudgeFuzzed(Finding& finding, const std::string& torch) const;

 private:
  void Read(const fs::path& file, bool is_own);
  void Add(const fs::path& file, const std::string& name, const Json& entry, bool is_own);

  std::vector<KnownBug> bugs_;
  std::vector<std::string> versions_;  // oldest first
  std::vector<std::string> accepted_;
  std::set<Severity> failing_;
};

// An entry for this finding, to be copied into a project's list.
std::string KnownEntryFor(const Finding& finding);

}  // namespace branchsmith::triage
