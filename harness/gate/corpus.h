// The shipped regression scripts, and what each is expected to show on each version of torch.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/gate/check.h"
#include "harness/triage/results.h"

namespace branchsmith::gate {

class Corpus {
 public:
  explicit Corpus(const fs::path& folder);

  [[nodiscard]] const std::vector<Script>& scripts() const { return scripts_; }

  // Lets the findings pass that are expected of this torch, and notes the bugs that did not show.
  void Judge(triage::Case& checked, const std::string& torch, const std::string& backend) const;

 private:
  struct Bug {
    std::string backend;               // that the script asks for
    std::vector<std::string> differs;  // on these of the versions
    std::string link;
    BRANCHSMITH_FIELDS(backend, differs, link)
  };

  // The version itself if the corpus knows it, otherwise its neighbours.
  [[nodiscard]] std::vector<std::string> Nearest(const std::string& torch) const;

  std::vector<Script> scripts_;
  std::vector<std::string> versions_;  // oldest first
  std::map<std::string, Bug> bugs_;
};

}  // namespace branchsmith::gate
