// Switches off the parts of the compiler in turn, to see without which a difference goes.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "harness/blame/experiment.h"
#include "harness/triage/cause/components.h"

namespace branchsmith::blame {

struct Culprit {
  std::string name;  // such as "the lowering of aten.sum.default"
  Switch off;
  Switch wider;  // switches off the whole of which it is a part, if there is one
};

class ComponentSearch {
 public:
  // `program` gives the program that shows the difference, with one switch set. `stage` is where
  // the difference starts, `event` the last that matters, and `settings` are the script's own.
  ComponentSearch(Experiment& experiment, std::function<std::string(const Switch&)> program,
                  protocol::Stage stage, int event,
                  const std::vector<protocol::ChangedSetting>& settings);

  // The first is the one at fault. Each further one acts earlier, and steers around the fault.
  // `operation` is the one that is blamed, if there is one.
  std::optional<Culprit> Next(const std::string& operation);

 private:
  using Members = std::vector<protocol::UsedMember>;

  bool Mends(const Switch& off);
  const Members& Used();
  std::optional<Culprit> Try(const triage::Component& component);
  std::optional<Culprit> TryMembers(const triage::Component& component,
                                    const std::string& operation);

  Experiment& experiment_;
  std::function<std::string(const Switch&)> program_;
  int event_;
  std::vector<triage::Component> untried_;  // the next one last
  std::optional<Members> used_;
};

}  // namespace branchsmith::blame
