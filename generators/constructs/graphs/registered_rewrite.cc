// The function that one of Inductor's attention rewrites was traced from, often with one detail
// changed.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

Code WithOneChange(Rng& rng, Code code) {
  static constexpr auto kChanges = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"dim=-1", "dim=`-2;1;3`"},
      {"0, 2, 1, 3", "`0, 2, 3, 1;2, 0, 1, 3;0, 1, 2, 3;1, 2, 0, 3`"},
      {"0, 1, 3, 2", "`0, 1, 2, 3;1, 0, 3, 2;0, 3, 1, 2`"},
      {"transpose(-2, -1)",
       "`transpose(1, 3);transpose(1, 2);permute(0, 2, 3, 1);permute(0, 3, 1, 2)`"},
      {".div(", ".`mul;add`("},
      {".mul(", ".div("},
      {" / ", " * "},
      {" + ", " `-;*` "},
      {"== 0", "`== 1;!= 0;> 0`"},
      {"-float('inf')", "`-1.0;0.0;-1e4`"},
      {".min,", ".eps,"},
      {"torch.float32", "torch.`float64;bfloat16`"},
      {"softmax", "log_softmax"},
  });
  for (int tries = 0; tries < 20; ++tries) {
    const auto [from, to] = rng.Pick(kChanges);
    std::size_t at = code.find(from);
    if (at == Code::npos) continue;
    for (std::size_t skipped = rng.Below(Occurrences(code, from)); skipped > 0; --skipped)
      at = code.find(from, at + 1);
    return code.replace(at, from.size(), Choose(rng, to));
  }
  return code;
}

// A value would otherwise be written out again only for its dtype or its device.
Code WithDtypesOfQuery(Code line, const std::map<std::string, Code, std::less<>>& values) {
  for (const auto& [name, text] : values) {
    for (const std::string property : {".dtype", ".device"}) {
      const Code asked = fmt::format("${}{}", name, property);
      for (std::size_t at = 0; !Has(text, ".to(") && (at = line.find(asked)) != Code::npos;)
        line.replace(at, asked.size(), "$a0" + property);
    }
  }
  return line;
}

// `code` has a line "@name = ..." for each value.
Code AsOneExpression(const Code& code) {
  std::map<std::string, Code, std::less<>> values;
  Code last;
  for (const std::string_view line : Split(code, '\n')) {
    const std::size_t end = line.find(" = ");
    last = Substitute(WithDtypesOfQuery(Code(line.substr(end + 3)), values), [&](const Hole& hole) {
      const auto value = values.find(hole.name);
      return value == values.end() ? hole.Text() : value->second;
    });
    const bool has_operator =
        std::ranges::any_of(std::array{" @ ", " / ", " * ", " + ", " - ", " == ", " != ", " > "},
                            [&](const char* each) { return Has(line, each); });
    values[std::string(line.substr(1, end - 1))] = has_operator ? "(" + last + ")" : last;
  }
  return "@r = " + last;
}

bool WriteRegisteredRewrite(Builder& b) {
  Rng& rng = b.rng();
  const Policy& policy = b.policy();
  if (!policy.catalogue || policy.catalogue->rewrites().empty() ||
      !policy.support.operators.empty())
    return false;
  const std::vector<CatalogueEntry>& all = policy.catalogue->rewrites();
  const std::size_t chosen =
      b.is_in_turn() ? rng.turn() / kProgramsPerRewrite : rng.Below(all.size());
  const Sample& sample = all[chosen % all.size()].samples.front();
  // Each is first written as it was traced, since a near miss says little until that is right.
  const bool is_exact = b.is_in_turn() && rng.stream() < kProgramsPerRewrite * all.size();
  // With gradients, a pattern that has dropout fits only if it drops something.
  const bool has_gradients = !Has(sample.code, "dropout") || (!is_exact && rng.Percent(25));
  Dtype dtype = std::ranges::max(b.palette().dtypes);
  if (!IsFloating(dtype) || rng.Percent(50)) dtype = Dtype::kFloat32;
  if (Has(sample.code, "torch.float16") && b.policy().support.Allows(Dtype::kFloat16) &&
      (is_exact || rng.Percent(60)))
    dtype = Dtype::kFloat16;
  // With sizes that are all alike, a wrong dimension still runs.
  const int alike = rng.Percent(50) ? rng.Within({2, 5}) : 0;
  const int width = rng.Pick(std::array{3, 8, 17});
  Snippet s(b);
  for (std::size_t i = 0; i < sample.operands.size(); ++i) {
    Type type = sample.operands[i].type;
    if (type.dtype == sample.operands.front().type.dtype) type.dtype = dtype;
    for (int& size : type.shape)
      size = size == 1 ? 1 : alike > 0 ? alike : size >= 16 ? width : (size / 2) + 1;
    const Id input = *NewTensor(b, type, Flavour::kPlain, Home::kArgument);
    // A mask that requires a gradient stops every rewrite.
    const bool keeps_gradient = has_gradients && (i < 3 || (!is_exact && rng.Percent(15))) &&
                                Has(b[input].initial, "requires_grad");
    if (is_exact || !keeps_gradient)
      b[input].initial = keeps_gradient ? "$DATA.requires_grad_()" : "$DATA";
    s.With(fmt::format("a{}", i), input);
  }
  s.With("scale", Choose(rng, "`2.0;0.5;3.0;-2.0;4`"));
  const Code code = !is_exact && rng.Percent(60) ? WithOneChange(rng, sample.code) : sample.code;
  // A value with a name may get a second use, which is a near miss too.
  const Code lines = !is_exact && rng.Percent(20) ? code : AsOneExpression(code);
  for (const std::string_view line : Split(lines, '\n')) s.Write(line);
  return true;
}

const Registration kRegisteredRewriteConstruct({.weight = 4,
                                                .traits = kIsPure,
                                                .statement = WriteRegisteredRewrite});

}  // namespace
}  // namespace branchsmith::generators
