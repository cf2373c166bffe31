#include "generators/build/python_traits.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>
#include <functional>
#include <map>
#include <string>
#include <utility>

#include "generators/build/construct.h"
#include "generators/operators/supported_operators.h"
#include "generators/strings.h"

namespace branchsmith::generators {
namespace {

// Without variables, numbers, bools and the text of strings other than f-strings.
std::string FormOf(std::string_view code) {
  const Code bare =
      Substitute(code, [](const Hole& hole) { return hole.Variable() ? Code() : hole.Text(); });
  std::string form;
  bool is_quoted = false;
  for (const std::string_view part : Split(bare, '"')) {
    if (!std::exchange(is_quoted, !is_quoted) || Has(part, "{")) form += part;
  }
  std::erase_if(form, [](unsigned char c) { return std::isdigit(c) != 0 || c == '-' || c == '.'; });
  for (const std::string_view literal : {"True", "False"}) {
    while (Has(form, literal)) form.erase(form.find(literal), literal.size());
  }
  return form;
}

class TraitCollector {
 public:
  explicit TraitCollector(const Program& program) : program_(program) {}

  std::vector<Traits> Run() && {
    std::vector<std::string> around = {program_.options};
    for (const Code& context : program_.contexts) around.push_back(FormOf(context));
    whole_ = fmt::format("{}", around);
    for (const Call& call : program_.calls) {
      for (const Code& change : call.changes) {
        changes_[Mentions(change).front().variable] = FormOf(change);
      }
    }
    AddBlock(program_.statements, "");
    for (const auto& [id, use] : last_uses_) {
      const Variable& variable = program_.variables[id];
      if (!variable.initial.empty()) Add(FormOf(variable.initial), {HomeOf(id)});
      if (changes_.contains(id)) Add(changes_.at(id), {HomeOf(id)});
    }
    return std::move(traits_);
  }

 private:
  struct Use {
    std::string form;
    int breaks_before = 0;
  };

  [[nodiscard]] std::string HomeOf(Id id) const {
    return std::to_string(static_cast<int>(program_.variables[id].home));
  }

  void AddBlock(const Block& block, const std::string& enclosing) {
    for (const Statement& statement : block) {
      // Dynamo hands an operator's arguments on, so their many spellings are one form.
      const std::string form =
          statement.construct + (HasTrait(statement.construct, kFitsDense)
                                     ? fmt::to_string(CalledIn(statement.text, program_.variables))
                                     : FormOf(statement.text));
      Add(form, SituationsOf(statement, enclosing));
      if (HasTrait(statement.construct, kBreaks)) ++breaks_;
      for (const Mention& each : Mentions(statement.text))
        last_uses_[each.variable] = {form, breaks_};
      for (const Block& nested : statement.blocks) AddBlock(nested, statement.construct);
    }
  }

  [[nodiscard]] std::vector<std::string> SituationsOf(const Statement& statement,
                                                      const std::string& enclosing) const {
    std::vector<std::string> situations = {"within " + enclosing, "under " + whole_};
    for (const auto& [id, binds] : Mentions(statement.text)) {
      const Variable& operand = program_.variables[id];
      if (binds) continue;
      if (changes_.contains(id)) situations.push_back("changed by " + changes_.at(id));
      if (operand.type.IsTensor()) continue;
      situations.push_back(HomeOf(id) + FormOf(operand.initial));
      if (const auto use = last_uses_.find(id); use != last_uses_.end())
        situations.push_back(
            fmt::format("after {} {}", use->second.form, use->second.breaks_before < breaks_));
    }
    return situations;
  }

  void Add(const std::string& form, const std::vector<std::string>& situations) {
    const std::hash<std::string> hash;
    Traits& added = traits_.emplace_back(Traits{.form = hash(form)});
    for (const std::string& situation : situations) added.details.push_back(hash(form + situation));
  }

  const Program& program_;
  std::string whole_;  // the options and contexts of all calls
  std::map<Id, std::string> changes_;
  std::map<Id, Use> last_uses_;
  int breaks_ = 0;
  std::vector<Traits> traits_;
};

}  // namespace

std::vector<Traits> PythonTraitsOf(const Program& program) { return TraitCollector(program).Run(); }

}  // namespace branchsmith::generators
