#include "generators/control_flow.h"

#include <algorithm>

namespace branchsmith::generators {
namespace {

void CollectBranches(const Program& program, std::size_t function, std::vector<Site>& sites) {
  const Code& code = program.functions[function].code;
  for (std::size_t i = 0; i < code.size(); ++i) {
    const Site site{function, i};
    if (code[i].Is<BeginIf>() && std::ranges::count(sites, site) == 0) sites.push_back(site);
    if (const auto* invoke = code[i].As<Invoke>()) {
      CollectBranches(program, invoke->function, sites);
    }
  }
}

int DepthOf(const Code& code, Span span) {
  int depth = 0;
  for (std::size_t i = span.begin; i < span.end; ++i) {
    if (!code[i].Is<BeginIf>()) continue;
    const std::size_t end = ArmsOf(code, i).otherwise.end;
    depth = std::max(depth, DepthOf(code, {i + 1, end}) + (IsElif(code, i) ? 0 : 1));
    i = end;
  }
  return depth;
}

struct Demand {
  int entering = 1;
  int returning = 0;  // those of them that are lost to the code that follows
};

Demand DemandOf(const Program& program, const Code& code, Span span) {
  Demand total;
  for (std::size_t i = span.begin; i < span.end; ++i) {
    Demand step;
    if (code[i].Is<Return>()) return {total.entering, total.entering};
    if (const auto* invoke = code[i].As<Invoke>()) {
      const Code& callee = program.functions[invoke->function].code;
      step.entering = CallsNeeded(program, callee, {0, callee.size()});
    } else if (code[i].Is<BeginIf>()) {
      const Arms arms = ArmsOf(code, i);
      const Demand taken = DemandOf(program, code, arms.taken);
      const Demand otherwise = DemandOf(program, code, arms.otherwise);
      step = {taken.entering + otherwise.entering, taken.returning + otherwise.returning};
      i = arms.otherwise.end;
    }
    total.entering = std::max(total.entering, total.returning + step.entering);
    total.returning += step.returning;
  }
  return total;
}

}  // namespace

Span BlockOf(const Code& code, std::size_t opener) {
  std::size_t end = opener + 1;
  for (int depth = 0; depth > 0 || !code[end].ClosesBlock(); ++end) {
    if (code[end].OpensBlock()) ++depth;
    if (code[end].ClosesBlock()) --depth;
  }
  return {opener + 1, end};
}

Arms ArmsOf(const Code& code, std::size_t branch) {
  const Span taken = BlockOf(code, branch);
  if (code[taken.end].Is<Else>()) return {taken, BlockOf(code, taken.end)};
  return {taken, {taken.end, taken.end}};
}

bool IsElif(const Code& code, std::size_t index) {
  return index > 0 && code[index].Is<BeginIf>() && code[index - 1].Is<Else>() &&
         code[ArmsOf(code, index).otherwise.end + 1].Is<End>();
}

std::vector<Site> Branches(const Program& program) {
  std::vector<Site> sites;
  CollectBranches(program, 0, sites);
  return sites;
}

int BranchDepth(const Program& program) {
  int depth = 0;
  for (const Function& function : program.functions) {
    depth = std::max(depth, DepthOf(function.code, {0, function.code.size()}));
  }
  return depth;
}

int CallsNeeded(const Program& program, const Code& code, Span span) {
  return DemandOf(program, code, span).entering;
}

}  // namespace branchsmith::generators
