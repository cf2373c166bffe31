#include "harness/fuzz/witnesses.h"

#include <gtest/gtest.h>

#include "tests/with_python/worker.h"

namespace branchsmith::fuzz {
namespace {

// One that cannot run would never show its trait.
TEST(Witnesses, AreAllCompiledAndAgreeWithoutAFault) {
  pool::Worker& worker = SharedWorker();
  const FuzzSettings settings{.pipeline = protocol::Pipeline::Parse("eager"),
                              .timeout = kScriptTimeout};
  worker.PrepareForMany(settings.pipeline);
  for (const auto& [trait, program] : WitnessPrograms("cpu")) {
    const triage::Trial trial = Runner(settings, worker).Run(program, settings.pipeline);
    EXPECT_TRUE(trial.Agrees()) << trait << ": " << trial.Summary().why << "\n" << program;
  }
}

}  // namespace
}  // namespace branchsmith::fuzz
