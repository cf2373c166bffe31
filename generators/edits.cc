#include "generators/edits.h"

#include "generators/control_flow.h"

namespace branchsmith::generators {
namespace {

template <typename Item>
void Erase(std::vector<Item>& items, Span span) {
  items.erase(items.begin() + static_cast<std::ptrdiff_t>(span.begin),
              items.begin() + static_cast<std::ptrdiff_t>(span.end));
}

// The `field` of every Op in the program.
template <typename Op>
std::vector<std::size_t*> References(Program& program, std::size_t Op::* field) {
  std::vector<std::size_t*> references;
  for (Function& function : program.functions) {
    for (Instruction& instruction : function.code) {
      if (auto* op = std::get_if<Op>(&instruction.operation)) references.push_back(&(op->*field));
    }
  }
  return references;
}

// Erases items[index] and renumbers the references, unless one of them is to it.
template <typename Item>
bool EraseIfUnused(std::vector<Item>& items, std::size_t index,
                   const std::vector<std::size_t*>& references) {
  for (const std::size_t* reference : references) {
    if (*reference == index) return false;
  }
  for (std::size_t* reference : references) {
    if (*reference > index) --*reference;
  }
  Erase(items, {index, index + 1});
  return true;
}

}  // namespace

void FoldBranch(Program& program, Site site) {
  Code& code = program.functions[site.function].code;
  const Arms arms = ArmsOf(code, site.index);
  Span kept = arms.taken.Size() >= arms.otherwise.Size() ? arms.taken : arms.otherwise;
  if (code[kept.end - 1].Is<Return>()) --kept.end;
  Erase(code, {kept.end, arms.otherwise.end + 1});
  Erase(code, {site.index, kept.begin});
}

void DropUnused(Program& program) {
  // Callers come first, so one pass also drops what only a dropped function called.
  for (std::size_t i = 1; i < program.functions.size();) {
    if (!EraseIfUnused(program.functions, i, References(program, &Invoke::function))) ++i;
  }
  std::vector<std::size_t*> modes = References(program, &BeginWith::mode);
  for (Call& call : program.calls) {
    for (std::size_t& mode : call.modes) modes.push_back(&mode);
  }
  for (std::size_t i = program.modes.size(); i-- > 0;) EraseIfUnused(program.modes, i, modes);
  for (Function& function : program.functions) {
    std::erase_if(function.attributes,
                  [&](const Attribute& attribute) { return !function.Reads(attribute.variable); });
  }
}

}  // namespace branchsmith::generators
