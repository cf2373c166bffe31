#include "generators/build/printer.h"

#include <gmock/gmock.h>

#include "tests/generators/programs.h"

namespace branchsmith::generators {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(Printer, WritesAStandaloneScript) {
  Program program = WithStatements({IfSum({Plain("@2 = math.floor($1)")})});
  program.calls.push_back({.changes = {"@0 = $0.double()"}});
  program.calls.push_back({.rows = 0, .contexts = {"torch.no_grad()"}});
  program.variables[0].initial = "torch.ones(2)$DEVICE";
  EXPECT_EQ(Print(program, {"aot_eager", "cuda"}).source, R"(import math

import torch

torch.set_float32_matmul_precision('highest')
torch.backends.cudnn.allow_tf32 = False
torch.backends.cudnn.fp32_precision = 'ieee'


total = 0


def forward(x, count):
    global total
    if x.sum() > 0.25:
        total = math.floor(count)
    return (x,)


def show(out):
    print([v.tolist() if torch.is_tensor(v) else v for v in out])


step = torch.compile(forward, backend="aot_eager")

x = torch.ones(2).to("cuda")
count = 2
out = step(x, count)
show(out)

x = x.double()
out = step(x, count)
show(out)

x = torch.ones(2).to("cuda")
x = x.double()
with torch.no_grad():
    out = step(x, count)
show(out)
)");
}

TEST(Printer, LiftsAFunctionOverWhatItReadsAndRebinds) {
  Program program = WithStatements(
      {Plain("@3 = $0 + 1"),
       {.text = "def @5($INPUTS):\n    $FUNCTION\n    return $OUTPUTS\n$HERE\n$ASSIGN$5($INPUTS)",
        .blocks = {{Plain("@4 = $3 * $1"), Plain("@0 = $4")}}}});
  program.variables[1].home = Home::kAttribute;
  program.variables.push_back({"helper", {"private"}, Home::kHoisted});
  const std::string source = Print(program, {}).source;
  EXPECT_THAT(
      source,
      HasSubstr("def helper(x, count, t):\n    t2 = t * count\n    x = t2\n    return x\n"));
  EXPECT_THAT(source, HasSubstr("        x = helper(x, self.count, t)\n"));
}

TEST(Printer, DeclaresWhatAClosureRebinds) {
  const Program program = WithStatements({{.text = "def inner():\n    $CLOSURE",
                                           .blocks = {{Plain("@3 = $0"), Plain("@0 = $3 + $1")}}}});
  EXPECT_THAT(Print(program, {}).source,
              HasSubstr("def inner():\n        nonlocal x\n        t = x\n"));
}

TEST(Printer, MarksBreaksOnlyWhereItCanPredictThem) {
  Program program = WithStatements({IfSum({})});
  EXPECT_THAT(Print(program, {}).source, HasSubstr("0.25:  # may break\n"));
  program.statements[0].construct = "match";
  EXPECT_THAT(Print(program, {}).source, Not(HasSubstr("#")));
}

TEST(Printer, KeepsTheBackendAndTheDeviceText) {
  const std::string source = Print(WithStatements({}), {"a\"$0\n", "b\")\\"}).source;
  EXPECT_THAT(source, HasSubstr(R"(backend="a\"$0\n")"));
  EXPECT_THAT(source, HasSubstr(R"py(.to("b\")\\"))py"));
}

}  // namespace
}  // namespace branchsmith::generators
