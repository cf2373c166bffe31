#include "generators/check.h"

#include <gtest/gtest.h>

#include <limits>

#include "tests/generators/programs.h"

namespace branchsmith::generators {
namespace {

std::string ViolationIn(Code code) { return FirstViolation(ProgramOf(std::move(code))); }

// A sound module with an attribute, a callee and a mode, for a test to break in one place.
class Check : public testing::Test {
 protected:
  void SetUp() override {
    const Variable weight = AddVariable(program_, Type::Tensor({}));
    entry().is_module = true;
    entry().attributes = {{weight, Attribute::Kind::kParameter, {2}}};
    entry().code = {Assign(kX, "mul", {kX, weight}), {Invoke{1}, {kX}, {kX}}, Returns(kX)};
    program_.functions.push_back({.parameters = {kY}, .code = {Returns(kY)}});
    program_.modes = {{Mode::Kind::kRewrite, &OperatorByKey("add"), &OperatorByKey("sub")}};
    ASSERT_EQ(violation(), "");
  }

  Function& entry() { return program_.functions[0]; }
  Variable weight() { return entry().attributes[0].variable; }
  [[nodiscard]] std::string violation() const { return FirstViolation(program_); }

  Program program_ = ProgramOf({});
};

TEST_F(Check, RejectsAnEmptyProgram) { EXPECT_EQ(FirstViolation({}), "nothing is called"); }

TEST_F(Check, RejectsRecursionAndMissingCallees) {
  for (const std::size_t callee : {0, 2}) {
    entry().code[1].operation = Invoke{callee};
    EXPECT_EQ(violation(), "a callee is not a later function");
  }
}

TEST_F(Check, RejectsBlocksThatDoNotNest) {
  EXPECT_EQ(ViolationIn({If(kX), Returns(kX)}), "a block is not closed");
  EXPECT_EQ(ViolationIn({{End{}}, Returns(kX)}), "no block is open");
  EXPECT_EQ(ViolationIn({If(kX), {Else{}}, {Else{}}, {End{}}, Returns(kX)}), "an else has no if");
}

TEST_F(Check, RejectsMisplacedReturns) {
  EXPECT_EQ(ViolationIn({Negate(kX)}), "a function does not end with a return");
  EXPECT_EQ(ViolationIn({Returns(kX), Returns(kX)}), "code follows a return");
  EXPECT_EQ(ViolationIn({If(kX), {Return{}, {kX, kX}}, {End{}}, Returns(kX)}),
            "returns differ in type");
  EXPECT_EQ(ViolationIn({{Return{}}}), "a function returns something other than tensors");
}

TEST_F(Check, RejectsVariablesOutsideTheirBlock) {
  const Instruction define = Assign(kY, "neg", {kX});
  EXPECT_EQ(ViolationIn({If(kX), define, {End{}}, Returns(kY)}), "a variable is read out of scope");
  EXPECT_EQ(ViolationIn({If(kX), define, {Else{}}, define, {End{}}, Returns(kX)}),
            "a variable is defined twice");
  EXPECT_EQ(ViolationIn({Assign({9}, "neg", {kX}), Returns(kX)}), "a variable has no type");
}

TEST_F(Check, RejectsAVariableThatChangesType) {
  EXPECT_EQ(ViolationIn({Assign(kX, "sum", {kX}), Returns(kX)}), "an output has the wrong type");
}

TEST_F(Check, RejectsIllTypedOperations) {
  EXPECT_EQ(ViolationIn({Assign(kX, "tril", {kX}), Returns(kX)}),
            "operands do not fit their operator");
  EXPECT_EQ(ViolationIn({Assign(kX, "div", {kX, 3.0}), Returns(kX)}),
            "operands do not fit their operator");
  EXPECT_EQ(ViolationIn({Assign(kX, "relu6", {kX}, Spelling::kMethod), Returns(kX)}),
            "no such spelling");
  EXPECT_EQ(ViolationIn({Assign(kY, "neg", {kX}, Spelling::kInPlaceMethod), Returns(kX)}),
            "an in-place operator writes elsewhere");
  EXPECT_EQ(ViolationIn({If(kX, "neg"), {End{}}, Returns(kX)}),
            "a condition is not on one element");
}

TEST_F(Check, RejectsMalformedLoopsAndModeBlocks) {
  EXPECT_EQ(ViolationIn({{BeginFor{0}}, {End{}}, Returns(kX)}), "a loop is malformed");
  EXPECT_EQ(ViolationIn({{BeginFor{2}}, {End{}}, Returns(kX)}), "wrong number of outputs");
  EXPECT_EQ(ViolationIn({{BeginWith{0}}, {End{}}, Returns(kX)}), "no such mode");
}

TEST_F(Check, RejectsArgumentsThatDoNotFitACallee) {
  entry().code[1].inputs = {kX, kX};
  EXPECT_EQ(violation(), "arguments do not fit their function");
}

TEST_F(Check, RejectsWhatOnlyAModuleMayHave) {
  entry().is_module = false;
  EXPECT_EQ(violation(), "a function has attributes");
  program_.compile_style = CompileStyle::kModuleMethod;
  EXPECT_EQ(violation(), "a function is compiled as a module");
}

TEST_F(Check, RejectsMisuseOfAnAttribute) {
  entry().code = {Negate(weight()), Returns(kX)};
  EXPECT_EQ(violation(), "an attribute is written");
  entry().code = {Returns(weight())};
  EXPECT_EQ(violation(), "only operators take literals and attributes");
  program_.variables[weight().id].shape = {kRows};
  EXPECT_EQ(violation(), "an attribute is not a tensor of fixed size");
}

TEST_F(Check, RejectsUnsoundModes) {
  Mode& mode = program_.modes[0];
  mode.op = &OperatorByKey("neg");
  EXPECT_EQ(violation(), "a mode's replacement takes other arguments");
  mode.kind = Mode::Kind::kPostprocess;
  EXPECT_EQ(violation(), "a mode's postprocessing is ill typed");
  mode.target = &OperatorByKey("gt");
  EXPECT_EQ(violation(), "a mode has no target that it may change");
  mode.kind = Mode::Kind::kForward;
  EXPECT_EQ(violation(), "a forwarding mode has a target");
}

TEST_F(Check, RejectsUnsoundCalls) {
  const auto violation_with = [&](const Call& call) {
    program_.calls = {call};
    return violation();
  };
  EXPECT_EQ(violation_with({1, {}}), "a call has the wrong number of arguments");
  EXPECT_EQ(violation_with({kMaxRows + 1, {Data(kMaxRows + 1)}}), "a call's rows are out of range");
  EXPECT_EQ(violation_with({1, {{1, 2}}}), "data does not match its type");
  EXPECT_EQ(violation_with({1, {{1}}, {1}}), "no such mode");
  for (const double value : {8.5, 0.25, std::numeric_limits<double>::quiet_NaN()}) {
    EXPECT_EQ(violation_with({1, {{value}}}), "data is out of range") << value;
  }
  program_.calls.clear();
  EXPECT_EQ(violation(), "nothing is called");
}

TEST_F(Check, RejectsAnInexactResult) {
  entry().code.insert(entry().code.begin(), 3, Assign(kX, "square", {kX}));
  EXPECT_EQ(violation(), "a result may be inexact");
}

}  // namespace
}  // namespace branchsmith::generators
