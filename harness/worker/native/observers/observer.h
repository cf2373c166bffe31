// One run's view of the script's events. The eager run records them, the compiled run compares
// itself with the record, and a second eager run judges the candidate differences that remain.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "harness/worker/native/observers/held_tensors.h"
#include "harness/worker/native/observers/surroundings.h"
#include "harness/worker/native/snapshots/walker.h"
#include "harness/worker/native/tracing/draw_watch.h"
#include "oracles/evidence.h"
#include "oracles/trace/event.h"
#include "oracles/trace/structure.h"

namespace branchsmith::worker {

// What the Python side has to do before the script goes on.
struct Instructions {
  std::vector<std::pair<std::string, double>> assignments;  // an access and its eager value
  std::vector<std::string> streams;  // as Event::streams; none to leave the generators alone
  bool stop = false;
};

class Observer {
 public:
  Observer();
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;

  Instructions Begin(oracles::Site site, std::vector<Root> roots);
  Instructions End(std::vector<Root> roots, oracles::Raised raised,
                   std::vector<oracles::OperationCount> operations,
                   std::vector<std::string> streams);

  // Before End: the storages, by address, whose memory CUDA graphs have taken back in this event.
  void NoteExpired(const std::vector<std::uintptr_t>& storages);
  // A compiler may try a graph out, and then rightly put the random generator back.
  void NoteCompilation() { draws_.ForgetStarts(); }

  // Within a call, around each compilation by the user's own backend.
  void BeforeBackend(const std::vector<Root>& roots);
  void AfterBackend(const std::vector<Root>& roots);

  [[nodiscard]] const oracles::Judgement& judgement() const { return judgement_; }
  // A hash of the current event's arguments and reachable state; 0 if some of it could not be seen.
  [[nodiscard]] std::uint64_t fingerprint() const { return fingerprint_; }

 protected:
  // But for Drew, each is called once per event. They move the snapshot into `event_` when they are
  // done with it.
  virtual oracles::SnapshotLimits Prepare() = 0;
  virtual void Began(LiveSnapshot& before, Instructions& instructions) = 0;
  virtual void Drew(const Draw& /*draw*/) {}
  virtual void Ending() {}  // before the snapshot is taken
  virtual void Ended(LiveSnapshot& after, Instructions& instructions) = 0;

  // Names what `comparison` could not match, among the nodes of its left side, `eager`.
  void NoteUnmatched(const oracles::Comparison& comparison, const oracles::Snapshot& eager);
  void NoteOmission(const std::string& omission);

  int index_ = -1;
  oracles::Event event_;
  oracles::Judgement judgement_;
  Leaves leaves_;
  StorageSerials serials_;
  EarlierResults earlier_;
  std::vector<int> expired_;  // the serials of what NoteExpired was given

 private:
  Walker walker_;
  py::object leaves_behind_;
  std::vector<Root> of_leaves_;
  DrawWatch draws_;
  Surroundings surroundings_;
  std::uint64_t fingerprint_ = 0;
};

}  // namespace branchsmith::worker
