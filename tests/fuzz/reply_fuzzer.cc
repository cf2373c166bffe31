// Any line from a worker is either refused, or a reply that can be judged.
#include <cstdlib>

#include "harness/blame/graph_program.h"
#include "harness/error.h"
#include "harness/records.h"
#include "harness/sweep/programs.h"
#include "harness/triage/findings/cause.h"
#include "harness/triage/trial/trial.h"
#include "oracles/breaks/breaks.h"
#include "oracles/guards/guards.h"
#include "oracles/ratchet.h"
#include "tests/fuzz/json_mutation.h"

namespace branchsmith {
namespace {

// The replies of several jobs, all in one message.
std::string SoundReply(generators::Rng& /*rng*/) {
  Json fields;
  const auto add = [&](const auto& reply) { fields.update(ToJson(reply)); };
  add(fuzz::Filled<protocol::RecordReply>());
  add(fuzz::Filled<protocol::CompareReply>());
  add(fuzz::Filled<protocol::LocateReply>());
  add(fuzz::Filled<protocol::ParseReply>());
  add(fuzz::Filled<protocol::ExportCallReply>());
  add(fuzz::Filled<protocol::ListComponentsReply>());
  add(fuzz::Filled<protocol::ReadSamplesReply>());
  return Dump({{"status", "done"}, {"replies", Json::array({fields})}});
}

void Judge(const protocol::Answer& answer) {
  const auto eager = protocol::ReplyIn<protocol::RecordReply>(answer);
  const auto reply = protocol::ReplyIn<protocol::CompareReply>(answer);
  const auto located = protocol::ReplyIn<protocol::LocateReply>(answer);
  const auto parsed = protocol::ReplyIn<protocol::ParseReply>(answer);
  const triage::Trial trial{.eager = eager, .compiled = reply, .judgement = reply.judgement};
  const bool differs = trial.Summary().verdict == triage::Verdict::kDiffer;
  if (differs == reply.judgement.findings.empty()) std::abort();
  oracles::FindNeedlessRecompile(reply.frames);
  oracles::FindUnexpectedBreak("", eager.marks, reply.frames);
  CompareProfiles({}, Profiles(reply.frames, reply.functions, reply.functions), reply.frames);
  explore::OneSided(eager.outcomes);
  for (const oracles::Evidence& evidence : reply.judgement.findings) {
    for (const protocol::Divergence& divergence : located.divergences)
      triage::ReducedCause({evidence, triage::Stage::kBackend, reply.frames, {}}, divergence);
  }
  protocol::ReplyIn<protocol::ListComponentsReply>(answer);
  sweep::ChooseSamples(protocol::ReplyIn<protocol::ReadSamplesReply>(answer).samples,
                       sweep::Form::kMore);
  for (const auto& graph : protocol::ReplyIn<protocol::ExportCallReply>(answer).graphs) {
    const blame::GraphProgram program(graph, "", /*has_backward=*/true);
    if (graph.IsOrdered() && !program.All().empty() && program.Compiling(program.All()).empty())
      std::abort();
  }
  if (IsTree(parsed.nodes)) const reduce::Syntax syntax(parsed.source, parsed.nodes);
}

}  // namespace
}  // namespace branchsmith

// NOLINTBEGIN(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
  return branchsmith::fuzz::Mutate(data, size, room, seed, branchsmith::SoundReply);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    branchsmith::Judge(
        branchsmith::protocol::DecodeAnswer({reinterpret_cast<const char*>(data), size}));
  } catch (const branchsmith::Error&) {
    return 0;
  }

  return 0;
}
// NOLINTEND(readability-identifier-naming)
