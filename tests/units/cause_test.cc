#include "harness/triage/findings/cause.h"

#include <gtest/gtest.h>

#include "harness/error.h"
#include "harness/triage/findings/known.h"
#include "oracles/errors/errors.h"

namespace branchsmith::triage {
namespace {

const oracles::Evidence kValue{.oracle = "outputs",
                               .title = "result has another value",
                               .event = 0,
                               .site = {oracles::EventKind::kCall},
                               .symptom = oracles::Symptom::kValue};
const oracles::Evidence kEffect{.oracle = "effects",
                                .title = "argument has other members",
                                .event = 0,
                                .site = {oracles::EventKind::kCall}};

oracles::Evidence Raising(const std::string& type, const std::string& message,
                          const std::string& place = "") {
  oracles::Evidence evidence = oracles::DescribeErrors(
      {oracles::EventKind::kCall}, {}, {.type = type, .message = message + place, .place = place});
  evidence.event = 0;
  evidence.site.kind = oracles::EventKind::kCall;
  return evidence;
}

Cause AtNode(const oracles::Evidence& evidence, const char* target) {
  return ReducedCause({evidence, Stage::kBackend, {}, {}},
                      {.graph = 0, .aspect = "value", .target = target});
}

Cause InCapture(const oracles::Evidence& evidence, const Words& features,
                oracles::FrameOutcome outcome = oracles::FrameOutcome::kWhole) {
  Cause cause =
      ReducedCause({evidence, Stage::kCapture, {{.outcome = outcome}}, {.features = features}}, {});
  cause.is_minimal = true;
  return cause;
}

Cause InTiles(const char* name, const Words& lowerings) {
  return {.basis = Cause::Basis::kGraph,
          .stage = Stage::kBackend,
          .needs = {name},
          .component = "tiles",
          .lowerings = lowerings};
}

TEST(Cause, InAComponentTakesInOnlyThoseThatAddToItsOperators) {
  EXPECT_TRUE(InTiles("add", {}).IsSameAs(InTiles("mul", {})));
  EXPECT_TRUE(InTiles("sum", {"sum"}).IsSameAs(InTiles("logsumexp", {"exp", "sum"})));
  EXPECT_FALSE(InTiles("sum", {"sum"}).IsSameAs(InTiles("argmax", {"argmax"})));
  EXPECT_FALSE(InTiles("add", {}).IsSameAs(InTiles("argmax", {"argmax"})));
}

TEST(Cause, OfManyOperatorsThatMakeUpAttentionIsTitledSo) {
  const Cause cause{.basis = Cause::Basis::kGraph,
                    .stage = Stage::kBackend,
                    .needs = {"div", "dropout", "freezing", "matmul", "softmax"}};
  EXPECT_EQ(cause.Title(kValue), "a graph with attention and freezing gives a wrong value");
}

TEST(Cause, OfManyWordsIsTitledByTheTellingOnes) {
  Cause cause{.basis = Cause::Basis::kGraph,
              .stage = Stage::kBackend,
              .needs = {"atan", "cond", "sin", "sub", "transpose"}};
  EXPECT_EQ(cause.Title(kValue), "a graph with cond gives a wrong value");
  cause.needs.erase("cond");
  EXPECT_EQ(cause.Title(kValue), "a graph with atan, sin and sub gives a wrong value");
  const Cause in_python{.basis = Cause::Basis::kFeatures,
                        .stage = Stage::kCapture,
                        .needs = {"class", "lambda", "setattr", "super"}};
  EXPECT_EQ(in_python.Title(kValue), "result has another value in code that uses super");
}

TEST(Cause, OfABackendIsItsOperatorThroughAnyOracleAndSpelling) {
  const Cause cause = AtNode(kValue, "mul");
  for (const Cause& same :
       {AtNode(kEffect, "mul_"), AtNode(Raising("RuntimeError", "size"), "imul")}) {
    EXPECT_TRUE(cause.IsSameAs(same));
    EXPECT_EQ(cause.Id("mine"), same.Id("mine"));
  }
  EXPECT_FALSE(cause.IsSameAs(AtNode(kValue, "sub")));
  EXPECT_NE(cause.Id("mine"), cause.Id("theirs"));
}

TEST(Cause, OfAWrongGradientIsOneInADenseProgramAndInAnother) {
  const Cause dense{.basis = Cause::Basis::kGraph,
                    .stage = Stage::kBackend,
                    .needs = {"tanh"},
                    .situation = {"backward"}};
  Cause at_node = AtNode(kValue, "tanh");
  EXPECT_FALSE(dense.IsSameAs(at_node));
  at_node.mentions.insert("backward");
  EXPECT_TRUE(dense.IsSameAs(at_node) && at_node.IsSameAs(dense));
}

TEST(WrongValue, IsNoOtherTypeAndLeadsToNoCrashOfTheCompiler) {
  EXPECT_TRUE(IsWrongValue(kValue));
  EXPECT_FALSE(IsWrongValue({.oracle = "outputs", .title = "result has another type"}));
  EXPECT_TRUE(MayFollowFromValue(Raising("IndexError", "out of range")));
  EXPECT_FALSE(MayFollowFromValue(Raising("InternalTorchDynamoError", "no cell")));
  EXPECT_FALSE(MayFollowFromValue({.oracle = "guards", .title = "stale code is reused"}));
}

TEST(Cause, OfABareAssertionIsItsPlace) {
  const auto at = [](const char* place, const char* target) {
    return AtNode(Raising("AssertionError", "", std::string("raised in ") + place), target);
  };
  EXPECT_TRUE(at("lib/a.py, f", "mul").IsSameAs(at("lib/a.py, f", "maximum")));
  EXPECT_FALSE(at("lib/a.py, f", "mul").IsSameAs(at("lib/a.py, g", "mul")));
  // An id that a project has accepted stays what it was.
  const Cause bare = AtNode(Raising("AssertionError", ""), "mul");
  EXPECT_EQ(at("lib/a.py, f", "mul").Id("mine"), bare.Id("mine"));
  EXPECT_EQ(at("lib/a.py, f", "mul").symptom, bare.symptom);
}

TEST(KnownBug, OfInductorIsKnownInItsModesAndMayTakeAnyOperatorOrAnotherError) {
  KnownBug bug{.backend = "inductor",
               .stage = protocol::Stage::kBackend,
               .error = "first",
               .needs = {"in place"}};
  Finding finding{.evidence = Raising("KeyError", "second"),
                  .stage = protocol::Stage::kBackend,
                  .cause = AtNode(kValue, "mul")};
  finding.cause.mentions.insert("in place");
  finding.evidence.site.backend = "inductor-triton(sm_80)";
  bug.other_errors = {"second"};
  EXPECT_FALSE(bug.Describes(finding));
  bug.any_operator = true;
  EXPECT_TRUE(bug.Describes(finding));
  finding.evidence.site.backend = "thunder";
  EXPECT_FALSE(bug.Describes(finding));
}

TEST(Cause, OfCaptureIsItsFeaturesAndItsSituation) {
  const Cause cause = InCapture(kValue, {"deque"});
  EXPECT_TRUE(cause.IsSameAs(InCapture(kEffect, {"deque", "pop"})));
  EXPECT_FALSE(cause.IsSameAs(InCapture(kValue, {"deque"}, oracles::FrameOutcome::kBreak)));
  EXPECT_FALSE(cause.IsSameAs(InCapture(kValue, {"reversed"})));
  EXPECT_FALSE(InCapture(kValue, {}).IsSameAs(cause));
  EXPECT_EQ(cause.Id("eager"), cause.Id("inductor"));
}

TEST(Cause, OfTheCompilersOwnErrorIsItsMessageWithoutNames) {
  const auto of = [](const char* message) {
    return InCapture(Raising("AssertionError", message), {"iter"});
  };
  EXPECT_EQ(of("no guard for 'x' at 0x7f3a").Id(""), of("no guard for 'total' at 0x55").Id(""));
  EXPECT_FALSE(of("no guard for 'x'").IsSameAs(of("a cell is empty")));
}

TEST(Cause, OfAMissingAttributeInsideDynamoKeepsTheClassThatLacksIt) {
  const auto id_of = [](const std::string& message) {
    return InCapture(Raising("InternalTorchDynamoError", "AttributeError: " + message), {}).Id("");
  };
  const std::string id = id_of("'Root' object has no attribute 'x'");
  EXPECT_EQ(id, id_of("'Root' object has no attribute 'total'"));
  EXPECT_NE(id, id_of("'Symbol' object has no attribute 'x'"));
}

class Known : public testing::Test {
 protected:
  KnownList With(const std::string& own) {
    WriteFile(scratch_.path() / "known.toml", R"(versions = ["2.8", "2.14"])");
    WriteFile(scratch_.path() / "bugs/lost_maxlen.py", R"(
# /// bug
# title = "a deque loses its maxlen"
# versions = ["2.14"]
# stage = "capture"
# needs = ["deque", "maxlen|extend"]
# unless = ["rotate"]
# ///
)");
    WriteFile(scratch_.path() / "own.toml", own);
    return {scratch_.path(), scratch_.path() / "own.toml"};
  }
  static Finding Needing(const Words& features, const oracles::Evidence& evidence = kValue) {
    return {.id = "0a1b2c3d",
            .evidence = evidence,
            .stage = protocol::Stage::kCapture,
            .cause = InCapture(evidence, features)};
  }

 private:
  Scratch scratch_;
};

TEST_F(Known, BugFailsNoCampaignOnTheVersionsThatHaveIt) {
  const KnownList list = With("");
  for (const auto& [torch, fails] :
       {std::pair("2.14.1+cpu", false), {"2.8.0", true}, {"2.16.0", false}, {"2.7.1", true}}) {
    Finding finding = Needing({"deque", "maxlen"});
    list.JudgeFuzzed(finding, torch);
    EXPECT_EQ(finding.fails, fails) << torch;
    EXPECT_EQ(finding.known.name, fails ? "" : "lost_maxlen");
    EXPECT_FALSE(list.Accept(finding));
  }
}

TEST_F(Known, SignatureSwallowsNoOtherBug) {
  Finding of_a_backend = Needing({"deque", "maxlen"});
  of_a_backend.stage = protocol::Stage::kBackend;
  Finding unreduced = Needing({"deque", "maxlen"});
  unreduced.cause.is_minimal = false;
  for (const Finding& other : {of_a_backend, unreduced, Needing({"deque"}),
                               Needing({"deque", "maxlen", "copy", "iter", "next", "pop"}),
                               Needing({"deque", "maxlen", "rotate"}),
                               Needing({"deque", "maxlen"}, Raising("TypeError", "no"))}) {
    EXPECT_EQ(With("").Recognise(other, "2.14.1"), nullptr);
  }
}

TEST_F(Known, UnreducedFindingIsNewAndNamesWhatItCouldBe) {
  Finding finding = Needing({"deque", "maxlen"});
  finding.cause.is_minimal = false;
  With("").JudgeFuzzed(finding, "2.14.1");
  EXPECT_TRUE(finding.fails);
  EXPECT_EQ(finding.could_be, std::vector<std::string>{"lost_maxlen"});
  finding.cause.is_minimal = true;
  With("").JudgeFuzzed(finding, "2.14.1");
  EXPECT_TRUE(finding.could_be.empty());
}

TEST_F(Known, ProjectAcceptsByNameByIdOrWithTheEntryThatAFindingOffers) {
  Finding shipped = Needing({"deque", "extend"});
  With("").JudgeFuzzed(shipped, "2.14.1");
  EXPECT_TRUE(With("accept = ['lost_maxlen']").Accept(shipped));
  for (Finding finding :
       {Needing({"reversed"}),
        Needing({"iter"},
                Raising("AssertionError", "a \"cell\" of the resume function is empty"))}) {
    EXPECT_TRUE(With("accept = ['0a1b2c3d']").Accept(finding));
    const KnownList list = With(KnownEntryFor(finding));
    list.JudgeFuzzed(finding, "2.14.1");
    EXPECT_TRUE(list.Accept(finding));
    Finding other = Needing({"sorted"});
    EXPECT_FALSE(list.Accept(other));
  }
}

TEST_F(Known, AnOperatorsIdFromBeforeDenseProgramsStillAcceptsItsBug) {
  const std::string id = AtNode(kValue, "amax").Id(kValue.site.backend);
  const KnownList list = With("accept = ['" + id + "']");
  const auto fails = [&](const Words& needs) {
    Finding finding{.evidence = kValue, .cause = AtNode(kValue, "amax")};
    finding.cause.basis = Cause::Basis::kGraph;
    finding.cause.needs = needs;
    finding.cause.situation = {"integers"};
    finding.cause.is_minimal = true;
    list.JudgeFuzzed(finding, "2.14.1");
    return finding.fails;
  };
  EXPECT_FALSE(fails({"amax"}));
  EXPECT_TRUE(fails({"amin"}));
  EXPECT_TRUE(fails({"amax", "cpp.threads"}));
}

TEST_F(Known, WrongListNamesItsFault) {
  for (const auto& [list, fault] :
       {std::pair("format = 2", "upgrade"),
        {"accept = 'x'", "accept has a value of the wrong type"},
        {"accepts = []", "accepts is not one of"},
        {"bugs = 3", "wrong type"},
        {"[bugs.a]\ntitle='t'\nstage='capture'", "would match any bug"},
        {"[bugs.a]\ntitle='t'\nstage='capture'\nneed=['x']", "unknown key 'need'"}}) {
    try {
      With(list);
      ADD_FAILURE() << list;
    } catch (const Error& error) {
      EXPECT_NE(std::string(error.what()).find(fault), std::string::npos) << error.what();
    }
  }
}

}  // namespace
}  // namespace branchsmith::triage
