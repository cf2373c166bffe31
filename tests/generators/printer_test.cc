#include "generators/printer.h"

#include <gtest/gtest.h>

#include "generators/check.h"
#include "tests/generators/programs.h"

namespace branchsmith::generators {
namespace {

Program Showcase() {
  using enum Spelling;
  Program program = ProgramOf({});
  const Variable k = AddVariable(program, Type::Int());
  const Variable i = AddVariable(program, Type::Int());
  const Variable weight = AddVariable(program, Type::Tensor({}));
  const Instruction end{End{}};
  program.functions[0] = {
      .is_module = true,
      .parameters = {kX, k},
      .attributes = {{weight, Attribute::Kind::kParameter, {1.5}}},
      .code = {Assign(kY, "mul", {kX, weight}, kInfix),
               If(kY),
               {BeginWith{0}},
               {Invoke{1}, {kY}, {kY}},
               end,
               {Else{}},
               {BeginIf{&OperatorByKey("max"), Comparison::kLessOrEqual, -2.5}, {kX}},
               {Return{}, {kX, kY}},
               {Else{}},
               {BeginFor{2}, {}, {i}},
               Assign(kY, "sub", {kY, i}, kInPlaceInfix),
               end,
               end,
               end,
               Assign(kX, "add", {kX, k}, kInPlaceMethod),
               {Return{}, {kY, kX}}},
  };
  program.functions.push_back({
      .parameters = {kZ},
      .code = {Assign(kZ, "leaky_relu", {kZ, 0.25}, kFunctional),
               Assign(kZ, "cumsum", {kZ, 0.0}, kMethod), Assign(kZ, "abs", {kZ}, kBuiltin),
               Negate(kZ), Returns(kZ)},
  });
  program.modes = {{Mode::Kind::kRewrite, &OperatorByKey("neg"), &OperatorByKey("floor")},
                   {Mode::Kind::kPostprocess, &OperatorByKey("mul"), &OperatorByKey("add"), 3}};
  program.calls = {{2, {{1, -2.5}, {3}}}, {1, {{8}, {3}}, {1}}};
  return program;
}

TEST(Print, MatchesTheSnapshot) {
  const Program program = Showcase();
  ASSERT_EQ(FirstViolation(program), "");
  EXPECT_EQ(Print(program, "inductor").source, R"(# branchsmith: breaks are marked
import torch
import torch.nn.functional as F
from torch import nn
from torch.overrides import TorchFunctionMode


class NegToFloor(TorchFunctionMode):
    def __torch_function__(self, func, types, args=(), kwargs=None):
        if func in (torch.neg, torch.Tensor.neg):
            func = torch.floor
        return func(*args, **(kwargs or {}))  # may break


class MulThenAdd(TorchFunctionMode):
    def __torch_function__(self, func, types, args=(), kwargs=None):
        out = func(*args, **(kwargs or {}))  # may break
        if func in (torch.mul, torch.Tensor.mul):
            out = out + 3
        return out


def helper(x):
    x = F.leaky_relu(x, 0.25)
    x = x.cumsum(dim=0)
    x = abs(x)
    x = torch.neg(x)
    return x


class Model(nn.Module):
    def __init__(self):
        super().__init__()
        self.weight = nn.Parameter(torch.tensor(1.5))

    def forward(self, x, k):
        h = x * self.weight
        if h.sum() > 0:  # may break
            with NegToFloor():
                h = helper(h)
        elif x.max() <= -2.5:  # may break
            return x, h
        else:
            for i in range(2):
                h -= i
        x.add_(k)
        return h, x


model = Model()
model = torch.compile(model, backend="inductor")

x = torch.tensor([1.0, -2.5])
k = 3
out = model(x, k)
print([t.tolist() for t in out])

x = torch.tensor([8.0])
with MulThenAdd():
    out = model(x, k)
print([t.tolist() for t in out])
)");
}

TEST(Print, SaysOnWhichLineEachBranchIs) {
  EXPECT_EQ(Print(Showcase(), "eager").branch_on_line,
            (std::map<int, Site>{{38, {0, 1}}, {41, {0, 6}}}));
}

TEST(Print, FillsAnEmptyBlock) {
  const std::string source = Print(ProgramOf({If(kX), {End{}}, Returns(kX)}), "eager").source;
  EXPECT_NE(source.find("# may break\n        pass\n    return x\n"), std::string::npos) << source;
}

TEST(Print, EscapesTheBackend) {
  const std::string source = Print(ProgramOf({Returns(kX)}), "a\"b\n").source;
  EXPECT_NE(source.find(R"(backend="a\"b\n")"), std::string::npos) << source;
}

}  // namespace
}  // namespace branchsmith::generators
