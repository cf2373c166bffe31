#include "generators/ir/encoding.h"

#include <gmock/gmock.h>

#include "generators/build/printer.h"
#include "generators/strings.h"
#include "tests/generators/programs.h"

namespace branchsmith::generators {
namespace {

// Users have corpora in this format.
constexpr std::string_view kFormatOne = R"json({"format": 1, "program": {
  "variables": [{"name": "x", "type": {"kind": "tensor", "dtype": 8, "shape": [-1]}, "home": 2,
                 "initial": "$DATA", "flavour": 1, "salt": 1, "is_renewed": true,
                 "offers": [{"construct": "aliasing", "change": "@0 = $0"}]}],
  "statements": [{"construct": "gone", "is_pure": false, "blocks": [[]],
                  "text": "if $MEASURE$0.sum()$THRESHOLD:\n    $BRANCH",
                  "conditions": [{"comparison": "<", "threshold": 1.5}]}],
  "results": [0], "contexts": [], "has_backward": false, "options": "", "is_decorated": true, "settings": [],
  "calls": [{"construct": "", "values": 1, "rows": 0, "changes": [], "contexts": []}]}})json";

std::string Refusal(std::string_view from, std::string_view to) {
  std::string text(kFormatOne);
  try {
    Decode(text.replace(text.find(from), from.size(), to));
  } catch (const DecodeError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Encoding, RoundTripsOnOneLine) {
  EXPECT_TRUE(rc::check([] {
    const Program program = Drafted(AnyIndex());
    RC_ASSERT(!Has(Encode(program), "\n"));
    RC_ASSERT(Decode(Encode(program)) == program);
  }));
}

TEST(Encoding, ReadsFormatOne) {
  const std::string source = Print(Decode(kFormatOne), {}).source;
  EXPECT_THAT(source, testing::HasSubstr("def step(x):\n    if x.sum() < 1.5:\n        pass\n"));
  EXPECT_THAT(source, testing::HasSubstr("x = torch.zeros([0], dtype=torch.float64)\n"));
}

TEST(Encoding, RefusesWhatCannotBePrinted) {
  EXPECT_EQ(Refusal("\"format\": 1", "\"format\": 3"), "a newer branchsmith wrote it");
  EXPECT_EQ(Refusal("$0.sum", "$9.sum"), "it mentions a variable that it lacks");
  EXPECT_EQ(Refusal("[[]]", "[]"), "a statement does not match its text");
  EXPECT_EQ(Refusal("\"dtype\": 8", "\"dtype\": 99"), "a variable has no valid type");
  EXPECT_EQ(Refusal("\"dtype\": 8", "\"dtype\": 1e300"), "a whole number is not one");
  EXPECT_EQ(Refusal("[[]]", std::string(100'000, '[')), "it is nested too deeply");
  EXPECT_THAT(Refusal("}]}}", ""), testing::HasSubstr("parse error"));
}

}  // namespace
}  // namespace branchsmith::generators
