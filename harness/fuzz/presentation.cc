#include "harness/fuzz/presentation.h"

#include <fmt/format.h>

#include "generators/strings.h"

namespace branchsmith::fuzz {

std::string PrintingItsResult(std::string source, const oracles::Evidence& evidence) {
  const std::vector<std::string_view> lines = generators::Split(source, '\n');
  const int number = evidence.site.line;
  if (!evidence.Concerns(oracles::Concern::kResults) || number < 1 || number > std::ssize(lines))
    return source;
  std::string_view line = lines[number - 1];
  line.remove_prefix(std::min(line.size(), line.find_first_not_of(' ')));
  if (line.starts_with("out = step(") && !generators::Has(source, "print(")) {
    const std::string margin(lines[number - 1].size() - line.size(), ' ');
    const bool is_last = !generators::Has(source, "backward(");
    return is_last ? source.insert(line.end() - source.data(), "\n" + margin + "print(out)")
                   : source;
  }
  if (!line.starts_with("step(") && !line.starts_with("torch.compile(")) return source;
  return source.replace(line.data() - source.data(), line.size(),
                        "print(" + std::string(line) + ")");
}

std::string FileNameOf(std::uint64_t seed, std::uint64_t index) {
  return fmt::format("program_{}_{:06}.py", seed, index);
}

}  // namespace branchsmith::fuzz
