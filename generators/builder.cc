#include "generators/builder.h"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include "generators/control_flow.h"
#include "generators/data.h"
#include "generators/expressions.h"

namespace branchsmith::generators {

Builder::Builder(Rng& rng, const Policy& policy)
    : rng_(rng),
      policy_(policy),
      full_type_(Type::Tensor(rng.Pick(policy.shapes))),
      operations_left_(rng.Within(policy.operations)),
      branches_left_(policy.max_branches) {
  for (const Construct& construct : Constructs()) {
    if (rng_.Percent(policy_.constructs.at(construct.name).share)) choices_.push_back({construct});
  }
  program_.functions.emplace_back();
  program_.calls.push_back({.rows = rng_.Within(policy_.first_rows)});
  frames_.push_back({.results = rng_.Percent(policy_.second_result_percent) ? 2U : 1U});
  AddEntryParameter(full_type_);
  if (rng_.Percent(policy_.second_tensor_percent)) AddEntryParameter(full_type_);
}

Program Builder::Build() && {
  for (const Choice& choice : choices_) {
    if (choice.construct.set_up) choice.construct.set_up(*this);
  }
  while (operations_left_ > 0) Statements({1, 1});
  EmitReturn();
  AddCalls();
  return std::move(program_);
}

void Builder::TryConstructs(const std::function<bool(const Construct&)>& attempt) {
  std::vector<int> weights;
  weights.reserve(choices_.size());
  for (const Choice& choice : choices_) {
    weights.push_back(policy_.constructs.at(choice.construct.name).weight *
                      (choice.used ? 1 : policy_.unused_construct_boost));
  }
  while (std::ranges::max(weights) > 0) {
    const std::size_t index = rng_.Weighted(weights);
    Choice& choice = choices_[index];
    // Marked before the attempt, or the boost would draw the construct again within itself.
    const bool was_used = std::exchange(choice.used, true);
    if (attempt(choice.construct)) return;
    choice.used = was_used;
    weights[index] = 0;
  }
  throw std::logic_error("the policy leaves no construct that fits");
}

void Builder::Statements(Interval count) {
  for (int left = rng_.Within(count); left > 0; --left) {
    TryConstructs([&](const Construct& each) { return each.statement && each.statement(*this); });
    if (operations_left_ <= 0) break;
  }
}

void Builder::AddCalls() {
  const Code& code = program_.functions[0].code;
  int values_owed = CallsNeeded(program_, code, {0, code.size()}) - 1;
  const int count = std::clamp(1 + values_owed + rng_.Within(policy_.spare_calls),
                               policy_.calls.low, policy_.calls.high);
  for (int left = count - 1; left > 0; --left) {
    TryConstructs([&](const Construct& each) {
      Call call = program_.calls.back();
      if (!each.next_call || !each.next_call(*this, call)) return false;
      if (call.arguments[0] != program_.calls.back().arguments[0]) {
        --values_owed;
      } else if (values_owed >= left) {
        return false;
      }
      program_.calls.push_back(call);
      return true;
    });
  }
}

bool Builder::InModule() const { return program_.functions[frames_.back().function].is_module; }

bool Builder::InMode(std::size_t mode) const {
  return std::ranges::any_of(frames_, [&](const Frame& frame) {
    return std::ranges::any_of(frame.scopes, [&](const Scope& each) { return each.mode == mode; });
  });
}

bool Builder::HasRoom(int blocks, int branches) const {
  int open_blocks = -1;  // the entry point's body is not one
  for (const Frame& frame : frames_) open_blocks += static_cast<int>(frame.scopes.size());
  return operations_left_ > 0 && branches <= branches_left_ &&
         open_blocks + blocks <= policy_.max_open_blocks;
}

Variable Builder::Declare(const Type& type) {
  program_.variables.push_back(type);
  unread_.push_back(false);
  return {program_.variables.size() - 1};
}

Variable Builder::Define(const Type& type) {
  return CurrentScope().defined.emplace_back(Declare(type));
}

void Builder::AddParameter(const Type& type) {
  const Variable parameter = Define(type);
  unread_[parameter.id] = true;
  CurrentFunction().parameters.push_back(parameter);
}

void Builder::AddEntryParameter(const Type& type) {
  AddParameter(type);
  Call& first = program_.calls[0];
  first.arguments.push_back(DrawArgument(rng_, policy_, type, first.rows));
}

Variable Builder::AddAttribute(const Shape& shape) {
  const Variable variable = Declare(Type::Tensor(shape));
  const bool is_parameter = rng_.Percent(policy_.parameter_percent);
  CurrentFunction().attributes.push_back(
      {variable, is_parameter ? Attribute::Kind::kParameter : Attribute::Kind::kBuffer,
       DrawAttribute(rng_, policy_, shape)});
  return variable;
}

std::vector<Variable> Builder::Visible() const {
  std::vector<Variable> visible;
  for (const Scope& scope : frames_.back().scopes) {
    visible.insert(visible.end(), scope.defined.begin(), scope.defined.end());
  }
  return visible;
}

Variable Builder::Pick(const std::vector<Variable>& candidates) {
  std::vector<int> weights;
  weights.reserve(candidates.size());
  for (const Variable each : candidates) {
    weights.push_back(unread_[each.id] ? policy_.unread_boost : 1);
  }
  return candidates[rng_.Weighted(weights)];
}

Variable Builder::PickFull() {
  std::vector<Variable> candidates = Visible();
  std::erase_if(candidates, [&](Variable each) { return program_.TypeOf(each) != full_type_; });
  return Pick(candidates);
}

Variable Builder::PickOperand(Variable avoided, bool allow_number) {
  std::vector<Variable> candidates = Visible();
  std::erase_if(candidates, [&](Variable each) {
    const Type& type = program_.TypeOf(each);
    return each == avoided || !(type.IsTensor() || (allow_number && type.IsNumber()));
  });
  return candidates.empty() ? avoided : Pick(candidates);
}

void Builder::Emit(const Instruction& instruction) {
  for (const Operand& input : instruction.inputs) {
    if (const auto* variable = std::get_if<Variable>(&input)) unread_[variable->id] = false;
  }
  for (const Variable output : instruction.outputs) {
    unread_[output.id] = true;
    CurrentScope().written.push_back(output);
  }
  if (instruction.Is<Apply>()) --operations_left_;
  CurrentFunction().code.push_back(instruction);
}

Variable Builder::Destination(const Type& type, const Operand& first_input) {
  const Variable first = std::get<Variable>(first_input);
  // In a block, a new variable costs one more operation to carry its value out.
  const int new_percent =
      policy_.new_variable_percent / static_cast<int>(frames_.back().scopes.size());
  return program_.TypeOf(first) == type && !rng_.Percent(new_percent) ? first : Define(type);
}

Variable Builder::Compute(const Apply& apply, const std::vector<Operand>& inputs) {
  const std::optional<Type> type = ResultType(*apply.op, program_.Typed(inputs));
  if (!type) throw std::logic_error("operands do not fit " + std::string(apply.op->key));
  const Variable output =
      IsInPlace(apply.spelling) ? std::get<Variable>(inputs[0]) : Destination(*type, inputs[0]);
  Emit({apply, inputs, {output}});
  return output;
}

void Builder::MergeUnread(const std::vector<Variable>& values, const std::vector<Variable>& kept) {
  constexpr std::array kMerges = {"add", "add", "sub"};
  for (const Variable value : values) {
    if (!unread_[value.id] || std::ranges::count(kept, value) > 0) continue;
    const Operator& op = OperatorByKey(rng_.Pick(kMerges));
    const Variable into = rng_.Pick(kept);
    Emit({Apply{&op, DrawSpelling(*this, op)}, {into, value}, {into}});
  }
}

void Builder::LeaveScope() {
  const Scope scope = CurrentScope();
  frames_.back().scopes.pop_back();
  if (CurrentFunction().code.back().Is<Return>()) return;
  MergeUnread(scope.defined, {PickFull()});
  // What the block wrote matters after it, even if the block itself has read it.
  for (const Variable written : scope.written) {
    unread_[written.id] = true;
    CurrentScope().written.push_back(written);
  }
}

void Builder::OpenIf(const BeginIf& condition, Variable subject) {
  --branches_left_;
  // A condition alone does not carry a value to the result.
  const bool was_unread = unread_[subject.id];
  Emit({condition, {subject}});
  unread_[subject.id] = was_unread;
  frames_.back().scopes.emplace_back();
}

void Builder::OpenElse() {
  std::vector<Scope>& scopes = frames_.back().scopes;
  const auto written_before = std::ssize(scopes[scopes.size() - 2].written);
  LeaveScope();
  Emit({Else{}});
  // A read in this arm does not use what the other arm wrote, so those writes count again later.
  const std::vector<Variable>& written = CurrentScope().written;
  scopes.push_back({.written = {written.begin() + written_before, written.end()}});
}

void Builder::OpenFor(int trips) {
  frames_.back().scopes.emplace_back();
  const Variable counter = Define(Type::Int());
  Emit({BeginFor{trips}, {}, {counter}});
  unread_[counter.id] = false;
}

void Builder::OpenWith(std::size_t mode) {
  Emit({BeginWith{mode}});
  frames_.back().scopes.push_back({.mode = mode});
}

void Builder::Close() {
  LeaveScope();
  Emit({End{}});
}

void Builder::EmitReturn() {
  std::vector<Variable> results;
  while (results.size() < frames_.back().results) {
    Variable result = PickFull();
    if (std::ranges::count(results, result) > 0) {
      const Operator& neg = OperatorByKey("neg");
      const Variable source = std::exchange(result, Define(full_type_));
      Emit({Apply{&neg, DrawSpelling(*this, neg)}, {source}, {result}});
    }
    results.push_back(result);
  }
  // No later code sees what this block wrote to outer variables, so those are merged too.
  const Scope& scope = CurrentScope();
  std::vector<Variable> values = Visible();
  std::erase_if(values, [&](Variable each) {
    return std::ranges::count(scope.defined, each) + std::ranges::count(scope.written, each) == 0;
  });
  MergeUnread(values, results);
  Emit({Return{}, {results.begin(), results.end()}});
}

void Builder::ReturnEarly() {
  // The code after the block still has to use what was unread here.
  std::vector<bool> unread = unread_;
  EmitReturn();
  unread.resize(unread_.size());
  unread_ = unread;
}

void Builder::InvokeNew(bool is_module) {
  const Variable first = PickFull();
  std::vector<Operand> arguments = {first};
  if (rng_.Percent(policy_.second_tensor_percent)) {
    const Variable second = PickOperand(first, /*allow_number=*/false);
    if (second != first) arguments.emplace_back(second);
  }
  const std::size_t callee = program_.functions.size();
  program_.functions.push_back({.is_module = is_module});
  frames_.push_back({.function = callee});
  for (const TypedOperand& argument : program_.Typed(arguments)) AddParameter(argument.type);
  Statements(policy_.callee_statements);
  EmitReturn();
  frames_.pop_back();
  Emit({Invoke{callee}, arguments, {Destination(full_type_, first)}});
}

}  // namespace branchsmith::generators
