// What the driver asks of a worker and what comes back, one line of JSON each.
//
// Each kind of request is a job, with a file in harness/worker/jobs/. The dataclasses there, such
// as CompareRequest and CompareReply, are structs of the same names here.
#pragma once

#include <concepts>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "harness/error.h"
#include "harness/explore/explorer.h"
#include "harness/limits.h"
#include "harness/protocol/graph_records.h"
#include "harness/protocol/patch.h"
#include "harness/protocol/pipeline.h"
#include "harness/protocol/syntax_node.h"
#include "harness/protocol/timing.h"
#include "harness/records.h"
#include "oracles/evidence.h"
#include "oracles/trace/capture.h"

namespace branchsmith::protocol {

enum class Status : std::uint8_t {
  kFailed,  // branchsmith did, not the script
  kDone,
  kCrashed,
  kKilled,  // from outside, as when memory runs out
  kHung,
  kNotice,    // a line for the user, before the real answer
  kProgress,  // the event that a run has reached, likewise
};
BRANCHSMITH_NAMES(Status, "failed", "done", "crashed", "killed", "hung", "notice", "progress")

// How a job ended. Every reply has this, and the rest of its fields only if the job is done.
struct Ending {
  [[nodiscard]] bool IsDone() const { return status == Status::kDone; }

  Status status = Status::kFailed;
  std::string how;
  int exit_status = 0;   // of a crash, with a signal as its negative number
  bool is_busy = false;  // a hung child was still computing
  int event = -1;        // the last that a crashed or hung child began
  oracles::Site site;    // of that event
  BRANCHSMITH_FIELDS(status, how, exit_status, is_busy, event, site)
};

#include "harness/protocol/jobs.inc"

struct Answer {
  Ending ending;
  Json replies;  // the first process's, and then those of the others that made compiled calls
};

// These two throw Error for a damaged message.
inline Answer DecodeAnswer(std::string_view line) {
  try {
    Json json = Json::parse(Shallow(line, "a worker's message"));
    return {FromJson<Ending>(json), std::move(json["replies"])};
  } catch (const Json::exception& error) {
    throw Error(std::string("a worker's message is damaged: ") + error.what());
  }
}

// Each adds what another process of the same run has replied.
void Gather(ScriptReply& all, const ScriptReply& other);
void Gather(RecordReply& all, const RecordReply& other);
void Gather(CaptureReply& all, const CaptureReply& other);

// Whether the finding may only follow from what has gone wrong in another process.
bool IsKnockOn(const oracles::Evidence& evidence);

template <class Reply>
Reply ReplyIn(const Answer& answer) {
  const auto read = [&](std::size_t process) {
    auto sent = FromJson<Reply>(answer.replies.at(process));
    RefuseHugeCounts(sent);
    return sent;
  };
  Reply reply;
  try {
    RefuseHugeCounts(answer.ending);
    if (answer.ending.IsDone()) reply = read(0);
    if constexpr (std::derived_from<Reply, ScriptReply>) {
      for (std::size_t other = 1; other < answer.replies.size(); ++other)
        Gather(reply, read(other));
    }
  } catch (const Json::exception& error) {
    throw Error(std::string("a worker's message is damaged: ") + error.what());
  }
  static_cast<Ending&>(reply) = answer.ending;
  return reply;
}

}  // namespace branchsmith::protocol
