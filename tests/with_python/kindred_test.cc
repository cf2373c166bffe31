#include "harness/fuzz/kindred.h"

#include <gtest/gtest.h>

#include "tests/with_python/worker.h"

namespace branchsmith::fuzz {
namespace {

// For a backend that gets only `wrong` wrong, besides the function's own body.
std::string KindOf(const std::string& name, const std::string& body, const std::string& wrong) {
  const auto script = [](const std::string& of) {
    return "def f(x, y):\n    return " + of + "\nf(2 - 1, y.var())\n";
  };
  const auto program = reduce::Parse(script(body), SharedWorker(), reduce::Spelling::kKept);
  return KindAtFault(name, *program, [&](const auto& source) { return source == script(wrong); });
}

TEST(Kindred, ShareAFaultOnlyIfAnotherShowsIt) {
  EXPECT_EQ(KindOf("var", "x.var(0)", "x.std(0)"), "an operator like var");
  EXPECT_EQ(KindOf("std_mean", "torch.std_mean(x)", "torch.var_mean(x)"), "an operator like var");
  EXPECT_EQ(KindOf("var", "x.var(0)", "x.sum(0)"), "");
  EXPECT_EQ(KindOf("sin", "x.sin()", "x.cos()"), "");
}

TEST(Kindred, ArithmeticIsSwappedInEverySpelling) {
  EXPECT_EQ(KindOf("sub", "(-x) - y", "(-x) + y"), kArithmetic);
  EXPECT_EQ(KindOf("div", "x.div_(y)", "x.mul_(y)"), kArithmetic);
  EXPECT_EQ(KindOf("atan2", "torch.atan2(x, y)", "torch.add(x, y)"), kArithmetic);
  EXPECT_EQ(KindOf("add", "x + y", "x + y"), "");
}

}  // namespace
}  // namespace branchsmith::fuzz
