// The passes on Python syntax and the words of a script, with Python's own parser.
#include <gtest/gtest.h>

#include <algorithm>

#include "generators/ir/code.h"
#include "harness/reduce/passes.h"
#include "harness/reduce/script.h"
#include "harness/reduce/vocabulary.h"
#include "tests/with_python/worker.h"

namespace branchsmith::reduce {
namespace {

// The smallest script that still ends with this error.
std::string SmallestThatRaises(const std::string& source, const std::string& error) {
  pool::Worker& worker = SharedWorker();
  const Parser parse = [&](const std::string& text) { return Parse(text, worker); };
  std::string smallest;
  ReduceScript(parse(source), parse, [&](const std::string& text) {
    const fs::path file = worker.folder() / "tried.py";
    WriteFile(file, text);
    const auto run = worker.Run(protocol::RunPlainRequest{{.script = file, .fresh = false}});
    if (run.raised.type + ": " + run.raised.message != error) return Answer::kRefused;
    smallest = text;
    return Answer::kKept;
  });
  return smallest;
}

TEST(ScriptReduction, GetsThroughBlocksFunctionsAndVariables) {
  EXPECT_EQ(SmallestThatRaises(R"(
import math, contextlib
def pick(table, unused, key):
    """A docstring."""
    scaled = [math.sqrt(x) for x in (1, 4)]  # and a comment
    with contextlib.nullcontext():
        for _ in scaled:
            if not key:
                return None
            elif len(scaled) > 5:
                return scaled
            else:
                try:
                    return table[key], scaled
                finally:
                    scaled.clear()
options = {"a": 1, "größe": 2}
print(pick(options, [1, 2, 3], "a"), pick(options, None, "missing"))
)",
                               "KeyError: 'missing'"),
            "{}['missing']\n");
}

TEST(ScriptReduction, InlinesALambdaWithSeveralCalls) {
  EXPECT_EQ(
      SmallestThatRaises("at = lambda key, of={}: of[key]\ntry:\n at(1)\nfinally:\n at('b')\n",
                         "KeyError: 'b'"),
      "{}['b']\n");
  const auto syntax =
      Parse("get = lambda a, b=table: b[a]\nget(1).add(get(x + 1, other))", SharedWorker());
  const Rewrites edits = InlineLambdas(*syntax);
  ASSERT_EQ(edits.size(), 1);
  EXPECT_EQ(edits[0].change[1].text, "((table)[(1)])");
  EXPECT_EQ(edits[0].change[2].text, "((other)[(x + 1)])");
}

TEST(EarlyReturns, GiveEachValueInTheOrderOfComputing) {
  const auto syntax =
      Parse("def f(x):\n if x.abs() > 1:\n  x[0] = g(x)\n return h(x)\nf(k())", SharedWorker());
  const std::string head = "def f(x):\n    ";
  const std::vector<std::string> scripts = EarlyReturns(*syntax);
  ASSERT_EQ(scripts.size(), 3);
  EXPECT_TRUE(scripts[0].starts_with(head + "return x.abs()\n\nf(k())")) << scripts[0];
  EXPECT_TRUE(scripts[1].starts_with(head + "return x.abs() > 1\n\nf(k())")) << scripts[1];
  EXPECT_TRUE(
      scripts[2].starts_with(head + "if x.abs() > 1:\n        return g(x)\n    return h(x)"))
      << scripts[2];
}

TEST(EarlyReturns, GiveANegatedValueButNoNegativeLiteral) {
  const auto syntax = Parse("def f(x):\n return -2 * -x", SharedWorker());
  const std::vector<std::string> scripts = EarlyReturns(*syntax);
  ASSERT_EQ(scripts.size(), 1);
  EXPECT_TRUE(scripts[0].starts_with("def f(x):\n    return -x")) << scripts[0];
}

TEST(Vocabulary, HasTraitsThatAreNoPartOfACause) {
  const Vocabulary words =
      VocabularyOf("table = {}\ntable.update(c=-0.0)\ntorch.zeros([0, 2]).requires_grad_().add_(1)",
                   SharedWorker());
  EXPECT_EQ(words.traits,
            (Words{"c", "dict outside", "gradient", "in place", "negative zero", "no elements"}));
  EXPECT_FALSE(words.All().contains("in place") || words.All().contains("c"));
  EXPECT_EQ(VocabularyOf("torch.zeros(2).requires_grad_().sum(0)", SharedWorker()).traits,
            Words{"gradient"});
  EXPECT_EQ(VocabularyOf("def f():\n  class A: pass", SharedWorker()).traits, Words{"local class"});
  EXPECT_EQ(VocabularyOf("class A:\n  def f(): pass", SharedWorker()).traits, Words{});
}

TEST(Vocabulary, KeepsALibrarysNameThatTheScriptAlsoBinds) {
  const Vocabulary words = VocabularyOf(R"(
import functools, torch
def step(x, out, alpha, by):
    torch.gather(x, 0, x, out=out).add(x, alpha=alpha)
functools.partial(step, by=2).label = step.state.count = 1
torch._dynamo.config.verbose = True
)",
                                        SharedWorker());
  EXPECT_EQ(words.traits, (Words{"alpha", "in place", "out", "verbose"}));
}

TEST(ScriptReduction, ReadsAScriptAsAnEditorSavedIt) {
  for (const char* source : {"\xef\xbb\xbfx = 1\r\nraise OSError('é')\r\n",
                             "# coding: latin-1\nx = 1\nraise OSError('\xe9')"}) {
    EXPECT_EQ(SmallestThatRaises(source, "OSError: é"), "raise OSError('é')\n");
  }
}

TEST(Vocabulary, HasWhatAScriptBorrowsAndNotWhatItNames) {
  const Vocabulary words = VocabularyOf(R"(
import collections, torch
class Box:
    def grow(self, by): self.size_now = by
@torch.compile(backend="eager")
def step(x, queue):
    Box().grow(by=2)
    return max(x.sub_(1), x ** 2), reversed(queue)
with torch.no_grad():
    print(step(torch.ones(2), collections.deque(maxlen=2)))
)",
                                        SharedWorker());
  EXPECT_EQ(words.features, (Words{"deque", "max", "maxlen", "no_grad", "reversed"}));
  EXPECT_EQ(words.operators, (Words{"pow", "sub"}));
  EXPECT_EQ(words.outside, (Words{"deque", "maxlen", "no_grad"}));
  EXPECT_TRUE(words.has_outer_context);
}

}  // namespace
}  // namespace branchsmith::reduce
