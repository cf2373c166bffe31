// What results become: an exit status, and the reports that a CI system reads.
#include "harness/triage/findings/results.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

#include "harness/graphs/picture.h"
#include "harness/report/bench.h"
#include "harness/report/formats.h"
#include "harness/report/issue.h"
#include "harness/report/page.h"

namespace branchsmith::triage {
namespace {

int StatusOf(bool is_campaign, const std::vector<Verdict>& verdicts,
             const std::vector<Finding>& findings = {}) {
  Results results{.is_campaign = is_campaign, .findings = findings};
  for (const Verdict verdict : verdicts) results.cases.push_back({.verdict = verdict});
  return results.ExitStatus();
}

TEST(ExitStatus, IsOneExactlyWhenAFindingFails) {
  using enum Verdict;
  for (const bool is_campaign : {false, true}) {
    EXPECT_EQ(StatusOf(is_campaign, {kAgree, kDiffer}, {{.fails = false}}), 0);
    EXPECT_EQ(
        StatusOf(is_campaign, {kDiffer, kInvalid, kInvalid}, {{.fails = false}, {.fails = true}}),
        1);
  }
}

TEST(ExitStatus, IsTwoForAnyUnjudgedScriptButOnlyForMostPrograms) {
  using enum Verdict;
  for (const Verdict unjudged : {kInconclusive, kInvalid, kNotCompiled}) {
    EXPECT_EQ(StatusOf(false, {kAgree, kAgree, unjudged}), 2);
    EXPECT_EQ(StatusOf(true, {kAgree, unjudged}), 0);
    EXPECT_EQ(StatusOf(true, {kAgree, unjudged, unjudged}), 2);
  }
  EXPECT_EQ(StatusOf(true, {}), 2);
}

// A failing, an invalid and an agreeing script, with `text` wherever a script has a say.
Results Saying(const std::string& text) {
  const Finding finding{.evidence = {.oracle = "errors",
                                     .title = text,
                                     .site = {oracles::EventKind::kCall, text, text, 3},
                                     .compiled = text,
                                     .inputs = {text}},
                        .stage = protocol::Stage::kCapture};
  return {.cases = {{.path = text, .verdict = Verdict::kDiffer, .findings = {finding}},
                    {.path = text, .verdict = Verdict::kInvalid, .why = text},
                    {.path = text, .notes = {text}, .unreached = {{.file = text, .text = text}}}},
          .findings = {finding}};
}

TEST(Report, ScriptTextStaysTextInThePage) {
  Results results = Saying("</li></script><img src=x onerror='a'>\"&lt;\x1b\xff");
  results.findings[0].source = "<img>\n";
  results.findings[0].known = {"<img>", "<img>", "javascript:alert(1)"};
  const std::string page = report::PageOf({results}, {});
  EXPECT_EQ(page.find("<img"), std::string::npos);
  EXPECT_EQ(page.find("href"), std::string::npos);
  EXPECT_EQ(page.find_first_of("\x1b\xff"), std::string::npos);
  EXPECT_NE(page.find("&lt;/li&gt;&lt;/script&gt;&lt;img"), std::string::npos);
}

TEST(Report, ScriptTextStaysInsideTheIssuesFences) {
  Finding finding = Saying("@team [a](b)").findings[0];
  finding.source = "text = '''\n```\n# heading\n'''\n";
  const std::string issue = report::IssueText(finding, {{"torch", "2.14.1"}});
  EXPECT_NE(issue.find("````python\n" + finding.source + "````\n"), std::string::npos);
  EXPECT_TRUE(issue.starts_with("# torch.compile: \\@team \\[a\\](b)\n")) << issue;
  EXPECT_NE(issue.find("torch: 2.14.1"), std::string::npos);
}

TEST(Report, AnIssueTakesTheTitleOfItsBugOnlyIfThatIsCertain) {
  Finding finding = Saying("a symptom").findings[0];
  finding.known = {.name = "bug", .title = "its cause"};
  EXPECT_TRUE(report::IssueText(finding, {}).starts_with("# torch.compile: a symptom\n"));
  finding.known.is_certain = true;
  EXPECT_TRUE(report::IssueText(finding, {}).starts_with("# torch.compile: its cause\n"));
}

TEST(Report, ScriptTextStaysTextInJunit) {
  const std::string xml = report::JunitOf(Saying("\"/><testcase>]]>&lt;\x1b\xff"));
  EXPECT_EQ(xml.find_first_of("\x1b\xff"), std::string::npos);
  pugi::xml_document document;
  ASSERT_TRUE(document.load_string(xml.c_str())) << xml;
  EXPECT_EQ(document.select_nodes("//testcase").size(), 3U);
  EXPECT_EQ(document.select_nodes("//testsuite[@failures=1][@errors=1]/*/failure").size(), 1U);
  EXPECT_STREQ(document.select_node("//error/@message").attribute().value(),
               "\"/><testcase>]]>&lt; \uFFFD");
}

TEST(Report, ScriptTextStartsNoWorkflowCommand) {
  std::istringstream commands(report::GithubAnnotations(Saying("a,line=9%0A\r\n::debug::b")));
  std::vector<std::string> lines;
  for (std::string line; std::getline(commands, line);) {
    EXPECT_EQ(line.find('\r'), std::string::npos);
    lines.push_back(line);
  }
  ASSERT_EQ(lines.size(), 4U);
  EXPECT_TRUE(lines[1].ends_with(
      "a%2Cline=9%250A  %3A%3Adebug%3A%3Ab,line=1,title=invalid::a,line=9%250A  ::debug::b"))
      << lines[1];
}

TEST(Report, ControlCharactersAreSpacesInEveryFormat) {
  using namespace std::string_literals;
  const std::string text = "a\x1b\0\r\x7f\u009Bz°\uFFFE\xff"s;
  Results checked = Saying(text);
  checked.environment["torch"] = text;
  const report::BenchResults timed{
      .now = {.scripts = {{.name = text, .why = text, .functions = {{.name = text}}}}},
      .comparison = bench::Comparison{
          .rows =
              {{.script = text, .function = text, .name = text, .outcome = bench::Outcome::kWorse}},
          .notes = {text}}};
  for (const std::string& written :
       {report::GithubAnnotations(checked), report::GithubSummary(checked),
        report::JunitOf(checked), report::PageOf({checked}, {}), report::BenchJunit(timed),
        report::BenchMarkdown(timed), graphs::PictureOf(text, {{.label = text}})}) {
    EXPECT_NE(written.find("a     z°\uFFFD\uFFFD"), std::string::npos) << written;
    // XML forbids a reference to such a character as well, and a NUL must not end the text.
    for (const std::string& part :
         {"\x1b"s, "\0"s, "\r"s, "\x7f"s, "\u009B"s, "\uFFFE"s, "\xff"s, "&#27;"s})
      EXPECT_EQ(written.find(part), std::string::npos) << written;
  }
}

TEST(Report, ScriptTextAddsNoMarkupToTheSummary) {
  const std::string page = report::GithubSummary(Saying("</pre>|\n`*_[a](b)@c"));
  const std::string plain = report::GithubSummary(Saying("a"));
  for (const char markup : std::string_view("<>|\n`*_[]@")) {
    EXPECT_EQ(std::ranges::count(page, markup), std::ranges::count(plain, markup)) << markup;
  }
  EXPECT_NE(page.find("&#60;/pre&#62;&#124; "), std::string::npos);
}

}  // namespace
}  // namespace branchsmith::triage
