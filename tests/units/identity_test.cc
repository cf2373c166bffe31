#include "harness/check/identity.h"

#include <gtest/gtest.h>

namespace branchsmith::check {
namespace {

std::string PathOfNew(const fs::path& file) {
  WriteFile(file, "");
  return PathInProject({.name = "as typed", .path = file});
}

TEST(Identity, IsThePathBelowTheRootOfTheProject) {
  for (const char* marker : {".git", ".hg", "pyproject.toml", "setup.py"}) {
    const Scratch root;
    WriteFile(root.path() / marker, "");
    WriteFile(root.path() / "a/pyproject.toml", "");
    fs::create_directory_symlink("a", root.path() / "link");
    EXPECT_EQ(PathOfNew(root.path() / "a/train.py"), "a/train.py") << marker;
    EXPECT_EQ(PathOfNew(root.path() / "link/train.py"), "a/train.py") << marker;
    EXPECT_EQ(PathOfNew(root.path() / "b/train.py"), "b/train.py") << marker;
  }
}

TEST(Identity, TellsScriptsApartOutsideAnyProject) {
  const Scratch root;
  EXPECT_NE(PathOfNew(root.path() / "a/train.py"), PathOfNew(root.path() / "b/train.py"));
}

TEST(Identity, OfAShippedScriptDoesNotDependOnTheInstallation) {
  EXPECT_EQ(PathInProject({.path = PackageFolder() / "corpus/bugs/a.py"}), "corpus/bugs/a.py");
}

class IdInProject : public testing::Test {
 protected:
  IdInProject() { WriteFile(root_.path() / ".git", ""); }

  [[nodiscard]] std::string Of(const std::string& path, const std::string& typed,
                               const std::vector<std::string>& accepted = {}) const {
    const triage::Finding finding{.stage = protocol::Stage::kBackend};
    const Script script{.name = typed, .path = root_.path() / path};
    const std::string of_place = AcceptedIdOfPlace(finding, script, accepted);
    return of_place.empty() ? IdOfDifference(finding, script) : of_place;
  }

  static std::string Released(const std::string& typed) {
    return triage::IdOf(typed + "\n\nbackend\n\n\n");
  }

 private:
  Scratch root_;
};

TEST_F(IdInProject, AcceptsNoOtherScriptOfTheSameName) {
  const std::string at_root = Of("train.py", "train.py");
  EXPECT_EQ(Of("train.py", "../train.py", {at_root}), at_root);
  EXPECT_NE(Of("a/train.py", "train.py", {at_root}), at_root);
}

TEST_F(IdInProject, IsTheReleasedOneIfThatIsAccepted) {
  EXPECT_EQ(Of("a/train.py", "./train.py", {Released("./train.py")}), Released("./train.py"));
  EXPECT_EQ(Of("a/train.py", "./train.py", {Released("a/train.py")}), Released("a/train.py"));
  EXPECT_EQ(Of("b/train.py", "./train.py", {Released("a/train.py")}), Of("b/train.py", "b"));
}

TEST(Identity, OfAnotherBugAtTheSamePlaceIsAnother) {
  const Script script{.name = "train.py", .path = "/train.py"};
  const triage::Finding accepted{
      .evidence = {.title = "result has another value", .path = "result"},
      .divergence = {.graph = 0, .target = "sum", .source = "x.sum()"}};
  triage::Finding moved = accepted;
  moved.divergence.line += 3;
  EXPECT_EQ(IdOfDifference(moved, script), IdOfDifference(accepted, script));
  triage::Finding other = accepted;
  other.divergence.target = "mean";
  EXPECT_NE(IdOfDifference(other, script), IdOfDifference(accepted, script));
}

}  // namespace
}  // namespace branchsmith::check
