#include <gtest/gtest.h>

#include <tuple>

#include "harness/cli/options.h"
#include "harness/error.h"

namespace branchsmith::cli {
namespace {

class SettingsTest : public testing::Test {
 protected:
  // Applied from a subfolder of the project.
  Options Applied(const std::string& table, Options options = {}) const {
    WriteFile(scratch_.path() / "pyproject.toml", "[tool.branchsmith]\n" + table);
    ApplySettings(options, scratch_.path() / "sub");
    return options;
  }
  std::string InProject(const char* name) const { return Displayed(scratch_.path() / name); }

  Scratch scratch_;
};

TEST_F(SettingsTest, PathsAreRelativeToTheFileButCommandsAreNot) {
  const Options options = Applied("paths = ['models']\nbaseline = 'b.toml'\npython = 'pypy'");
  EXPECT_EQ(options.paths, std::vector{InProject("models")});
  EXPECT_EQ(options.baseline, InProject("b.toml"));
  EXPECT_EQ(options.python, "pypy");
  EXPECT_EQ(Applied("python = 'env/python'").python, InProject("env/python"));
}

TEST_F(SettingsTest, TheCommandLineWins) {
  const auto chosen = [&](const Options& given) {
    const Options o =
        Applied("backend = 'a'\ntimeout = 5\njobs = 77\nexplore = true\npaths = ['p']", given);
    return std::tuple(o.backend, o.timeout.value(), o.jobs, o.explore.value(), o.paths.size());
  };
  EXPECT_EQ(chosen({}), std::tuple("a", 5.0, 77, true, 1U));
  EXPECT_EQ(chosen({.backend = "b", .timeout = 9, .jobs = 1, .module = "m", .explore = false}),
            std::tuple("b", 9.0, 1, false, 0U));
}

TEST_F(SettingsTest, DoNotReachTheCorpusOrANestedProject) {
  const Options corpus = Applied("paths = ['p']\nbaseline = 'b'\nexplore = true", {.corpus = true});
  EXPECT_TRUE(corpus.paths.empty() && corpus.baseline.empty() && !corpus.explore);
  EXPECT_EQ(Applied("out = 'o'", {.no_settings = true}).out, "branchsmith-out");
  WriteFile(scratch_.path() / "sub/pyproject.toml", "[project]");
  EXPECT_EQ(Applied("out = 'o'").out, "branchsmith-out");
}

TEST_F(SettingsTest, RefusesUnknownKeysAndWrongValues) {
  for (const char* table :
       {"backnd = 'a'", "backend = 1", "timeout = 0", "timeout = nan", "jobs = 1.5", "jobs = -1",
        "explore = 'yes'", "paths = 'a'", "paths = [1]", "out ="}) {
    EXPECT_THROW(Applied(table), Error) << table;
  }
}

}  // namespace
}  // namespace branchsmith::cli
