#include "harness/protocol/messages.h"

#include <gtest/gtest.h>

#include "harness/error.h"
#include "harness/limits.h"
#include "harness/pool/process.h"

namespace branchsmith::pool {
namespace {

using protocol::DecodeAnswer;

protocol::ScriptReply DecodeReply(const std::string& line) {
  return protocol::ReplyIn<protocol::ScriptReply>(DecodeAnswer(line));
}

TEST(Reply, ThatIsDamagedIsRefused) {
  for (const char* line : {"", "3", R"({"status": 1})", R"({"status": "done"})",
                           R"({"status": "done", "replies": [{"calls": "x"}]})",
                           R"({"status": "done", "replies": [{"calls": -2147483648}]})",
                           R"({"status": "done", "replies": [{}, {"calls": 2147483647}]})",
                           R"({"status": "hung", "event": 2147483647})"})
    EXPECT_THROW(DecodeReply(line), Error) << line;
  EXPECT_EQ(DecodeReply(R"({"status": "done", "event": 1e300, "replies": [{"calls": 2.0}]})").calls,
            2);
  EXPECT_FALSE(protocol::IsTree({{.parent = 0}}));
  EXPECT_TRUE(protocol::IsTree({{.parent = -1}, {.parent = 0}}));
}

TEST(Pipeline, IsParsedIntoStepsAndATarget) {
  const auto pipeline = protocol::Pipeline::Parse(R"(pass(a:b) | split | thunder({"x":"a | b"}))");
  EXPECT_EQ(pipeline.parts.size(), 3U);
  EXPECT_EQ(pipeline.parts.back()[2], R"({"x":"a | b"})");
  EXPECT_TRUE(pipeline.target.splits);
  EXPECT_EQ(pipeline.WithTarget("eager").text, "pass(a:b) | split | eager");
  EXPECT_FALSE(pipeline.WithTarget("eager").IsExact());
  EXPECT_TRUE(pipeline.WithTarget("eager").WithoutSteps().IsExact());
  EXPECT_TRUE(protocol::TargetNamed("max-autotune").has_own_generator);
  EXPECT_FALSE(protocol::TargetNamed("inductor_of_mine").has_own_generator);
}

TEST(Reply, MayNestUpToTheLimitAndHoldAnyText) {
  const auto nested = [](int depth) {
    return R"({"other": )" + std::string(depth - 1, '[') + std::string(depth - 1, ']') + "}";
  };
  EXPECT_NO_THROW(DecodeReply(nested(kDeepestNesting)));
  EXPECT_THROW(DecodeReply(nested(kDeepestNesting + 1)), Error);
  const std::string brackets(1000, '[');
  EXPECT_EQ(DecodeReply(R"({"how": "\")" + brackets + R"("})").how, "\"" + brackets);
}

TEST(Process, RefusesALineWithoutEnd) {
  Process endless(
      {"sh", "-c", "head -c " + std::to_string(kLargestMessage + kMiB) + " /dev/zero >&3"}, {},
      "/dev/null");
  EXPECT_THROW(endless.ReadLine(), Error);
}

}  // namespace
}  // namespace branchsmith::pool
