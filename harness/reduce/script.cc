#include "harness/reduce/script.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "generators/strings.h"
#include "harness/reduce/passes.h"
#include "harness/reduce/vocabulary.h"

namespace branchsmith::reduce {
namespace {

// The first three passes remove whole lines, so their failed edits are worth retrying.
constexpr std::size_t kStatementPasses = 3;

auto Complexity(const Syntax& syntax) {
  // `clone`, `add` and an explicit graph_break() count as simplest, so that programs which show one
  // bug reduce to the same script.
  const Vocabulary words = VocabularyOf(syntax);
  const auto count = [&](const char* text) {
    return generators::Occurrences(syntax.source(), text);
  };
  const auto oddness = 2 * (words.features.size() + words.operators.size() + count("print(")) +
                       count(".graph_break()") - 2 * words.operators.count("clone") -
                       words.operators.count("add");
  return std::tuple(oddness, CountLines(syntax.source()), syntax.nodes().size(),
                    syntax.source().size());
}

std::string Rewritten(const std::string& source, Rewrite rewrite) {
  std::ranges::stable_sort(rewrite, {}, &Replacement::begin);
  std::string text;
  std::size_t done = 0;
  for (const Replacement& each : rewrite) {
    if (each.begin < done) continue;  // It lies in a part that has gone.
    text += source.substr(done, each.begin - done) + each.text;
    done = each.end;
  }
  return text + source.substr(done);
}

}  // namespace

int CountLines(std::string_view source) {
  return static_cast<int>(std::ranges::count_if(generators::Split(source, '\n'), [](auto line) {
    return line.find_first_not_of(" \t\r") != std::string_view::npos;
  }));
}

bool ReduceScript(std::unique_ptr<Syntax> start, const Parser& parse,
                  const std::function<Answer(const std::string&)>& judge) {
  std::unique_ptr<Syntax> best = std::move(start);
  std::set<std::string> tried = {best->source()};
  std::vector<std::function<Rewrites()>> passes;
  for (const auto pass : {DropUnused, DropStatements, UnwrapBlocks, DropParameters, InlineFunctions,
                          DropItems, KeepOperands, UsePlainStatements, SimplifyData,
                          UsePlainOperators, InlineVariables, InlineLambdas}) {
    passes.emplace_back([&best, pass] { return pass(*best); });
  }
  return Search<Rewrite>(passes, kStatementPasses, [&](const Rewrite& rewrite) {
    const std::string text = Rewritten(best->source(), rewrite);
    std::unique_ptr<Syntax> edited = tried.insert(text).second ? parse(text) : nullptr;
    if (!edited || Complexity(*edited) >= Complexity(*best)) return Answer::kRefused;
    if (edited->source() != text && !tried.insert(edited->source()).second) return Answer::kRefused;
    const Answer answer = judge(edited->source());
    if (answer == Answer::kKept) best = std::move(edited);
    return answer;
  });
}

}  // namespace branchsmith::reduce
