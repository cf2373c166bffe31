#include "harness/check/baseline.h"

#include <gtest/gtest.h>

#include "harness/error.h"

namespace branchsmith::check {
namespace {

TEST(Baseline, KeepsAwkwardNamesAndText) {
  const Scratch scratch;
  const fs::path file = scratch.path() / "baseline.toml";
  for (const std::string text :
       {"a.b c", "\"'''\\", "]\n[x] # = \t\r\x1b\x7f", "größe 😀", "name"}) {
    const Script script{.path = scratch.path() / text};
    const std::vector<oracles::Profile> functions = {
        {text, 3, {text, text}, {text}, {text}, 42, true}};
    Baseline written(file, true);
    written.Set(script, functions);
    written.Save(text);
    const Baseline read(file, false);
    EXPECT_EQ(read.Of(script), functions) << ReadFile(file);
    EXPECT_EQ(read.torch(), text);
  }
}

TEST(Baseline, MovesWithItsCheckoutAndKeepsScriptsThatWereNotRun) {
  const Scratch scratch;
  const fs::path& root = scratch.path();
  for (const Script& script : {Script{.path = root / "old/a.py"}, Script{.module = "a.py"}}) {
    Baseline baseline(root / "old/baseline.toml", true);
    baseline.Set(script, {{.name = script.module.empty() ? "in_script" : "in_module"}});
    baseline.Save("2.14");
  }
  fs::rename(root / "old", root / "new");
  const Baseline moved(root / "new/baseline.toml", false);
  EXPECT_EQ(moved.Of({.path = root / "new/a.py"}).at(0).name, "in_script");
  EXPECT_EQ(moved.Of({.module = "a.py"}).at(0).name, "in_module");
  EXPECT_TRUE(moved.Of({.path = root / "new/b.py"}).empty());
}

TEST(Baseline, OpensFormatOneAsItWasFirstLaidOut) {
  const Scratch scratch;
  const fs::path file = scratch.path() / "baseline.toml";
  WriteFile(file, R"(baseline_format = 1
torch = "2.14.1"

[scripts."a.py"."step"]
graphs = 2
breaks = [
  "a break"
]
fallbacks = []
recompiles = []
captured_percent = 85
hits_recompile_limit = false
)");
  const std::vector<oracles::Profile> functions = {{"step", 2, {"a break"}, {}, {}, 85, false}};
  EXPECT_EQ(Baseline(file, false).Of({.path = scratch.path() / "a.py"}), functions);
}

TEST(Baseline, RefusesNewerDamagedAndForeignFilesEvenWhenUpdating) {
  const Scratch scratch;
  const fs::path file = scratch.path() / "baseline.toml";
  EXPECT_THROW(Baseline(file, false), Error);
  const auto expect = [&](const std::string& text, const std::string& complaint) {
    WriteFile(file, text);
    try {
      const Baseline baseline(file, true);
      ADD_FAILURE() << "accepted " << text;
    } catch (const Error& error) {
      EXPECT_TRUE(std::string(error.what()).starts_with(Displayed(file) + complaint))
          << error.what();
    }
  };
  expect("baseline_format = 2", " has format 2, and this branchsmith reads up to 1");
  expect("[project]\nname = 'x'", " is not a baseline");
  expect("baseline_format = 1\n<<<<<<< HEAD", ":2: ");
  expect("baseline_format = 1\n[scripts.a.f]\ngraphs = 1", " is damaged: f has no valid 'breaks'");
  expect("baseline_format = 1\ntorch = 2", " is damaged");
}

}  // namespace
}  // namespace branchsmith::check
