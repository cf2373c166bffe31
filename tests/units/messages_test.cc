#include "harness/protocol/messages.h"

#include <gtest/gtest.h>

#include "harness/error.h"
#include "harness/limits.h"
#include "harness/pool/process.h"

namespace branchsmith::pool {
namespace {

TEST(Reply, ThatIsDamagedIsRefused) {
  for (const char* line : {"", R"({"status": 1})", R"({"nodes": [{"parent": 0}]})"})
    EXPECT_THROW(DecodeReply(line), Error) << line;
  EXPECT_EQ(DecodeReply(R"({"status": "done", "calls": 2.0, "event": 1e300})").calls, 2);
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
