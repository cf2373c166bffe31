// Any line from a worker is either refused, or a reply that can be judged.
#include <cstdlib>

#include "harness/error.h"
#include "harness/records.h"
#include "harness/triage/findings/cause.h"
#include "harness/triage/trial/trial.h"
#include "oracles/breaks/breaks.h"
#include "oracles/guards/guards.h"
#include "oracles/ratchet.h"
#include "tests/fuzz/json_mutation.h"

namespace branchsmith {
namespace {

// With one item in every list, at any depth.
template <class T>
void Fill(T& value) {
  if constexpr (oracles::Record<T>) {
    value.Fields([](std::string_view /*name*/, auto& member) { Fill(member); });
  } else if constexpr (requires { value.emplace_back(); }) {
    Fill(value.emplace_back());
  }
}

std::string SoundReply(generators::Rng& /*rng*/) {
  pool::Reply reply{.status = "done"};
  Fill(reply);
  return Dump(ToJson(reply));
}

void Judge(const pool::Reply& reply) {
  const triage::Trial trial{.eager = reply, .compiled = reply, .judgement = reply.judgement};
  const bool differs = trial.Summary().verdict == triage::Verdict::kDiffer;
  if (differs == reply.judgement.findings.empty()) std::abort();
  oracles::FindNeedlessRecompile(reply.frames);
  oracles::FindUnexpectedBreak("", reply.marks, reply.frames);
  CompareProfiles({}, Profiles(reply.frames, reply.functions, reply.functions), reply.frames);
  explore::OneSided(reply.outcomes);
  for (const oracles::Evidence& evidence : reply.judgement.findings) {
    for (const protocol::Divergence& divergence : reply.divergences)
      triage::ReducedCause({evidence, "backend", reply.frames, {}}, divergence);
  }
  const reduce::Syntax syntax(reply.source, reply.nodes);
}

}  // namespace
}  // namespace branchsmith

// NOLINTBEGIN(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
  return branchsmith::fuzz::Mutate(data, size, room, seed, branchsmith::SoundReply);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  branchsmith::pool::Reply reply;
  try {
    reply = branchsmith::pool::DecodeReply({reinterpret_cast<const char*>(data), size});
  } catch (const branchsmith::Error&) {
    return 0;
  }
  branchsmith::Judge(reply);
  return 0;
}
// NOLINTEND(readability-identifier-naming)
