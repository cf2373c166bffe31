// The order of a sweep. Every operator gets one turn in every dtype before any gets a second.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "harness/protocol/messages.h"

namespace branchsmith::sweep {

// In the order of their turns.
enum class Form : std::uint8_t { kFunction, kGradient, kWide, kInPlace, kOut, kError, kMore };
BRANCHSMITH_NAMES(Form, "function", "gradient", "wide", "in-place", "out", "error", "more")

struct Turn {
  int number = 0;  // of the operator, as they are listed
  std::string dtype;
  Form form = Form::kFunction;
};

// Empty sets stand for all.
struct Selection {
  std::set<std::string> operators;
  std::set<std::string> dtypes;
};

// The last part of its name in torch, which OpInfo's entries may share.
std::string NameOf(const protocol::ListedOperator& listed);
// Such as "nn.functional.pad (reflect)".
std::string EntryOf(const protocol::ListedOperator& listed);

// Throws Error if what is `asked` names something that does not exist, or leaves nothing.
std::vector<Turn> PlanTurns(const std::vector<protocol::ListedOperator>& operators,
                            const Selection& asked, const Selection& supported);

// The dtypes of each operator, by its name.
std::map<std::string, std::set<std::string>> CellsOf(
    const std::vector<Turn>& turns, const std::vector<protocol::ListedOperator>& operators);

}  // namespace branchsmith::sweep
