#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

#include "harness/records.h"
#include "harness/report/formats.h"
#include "harness/report/text.h"

namespace branchsmith::report {
namespace {

// XML forbids invalid UTF-8, which text that was cut short can hold, and two valid characters.
std::string XmlText(const std::string& text) {
  std::string valid = ValidText(text);
  for (const char* forbidden : {"\uFFFE", "\uFFFF"}) {
    for (std::size_t at = 0; (at = valid.find(forbidden, at)) != std::string::npos;) {
      valid.replace(at, 3, "\uFFFD");
    }
  }
  return valid;
}

void AddProblem(pugi::xml_node test, const char* kind, const std::string& type,
                const std::string& message, const std::string& text) {
  pugi::xml_node problem = test.append_child(kind);
  problem.append_attribute("type") = type.c_str();
  problem.append_attribute("message") = XmlText(Printable(message)).c_str();
  problem.text() = XmlText(text).c_str();
}

}  // namespace

std::string JunitOf(const triage::Results& results) {
  pugi::xml_document document;
  pugi::xml_node suite = document.append_child("testsuites").append_child("testsuite");
  int failures = 0;
  int errors = 0;
  for (const triage::Case& checked : results.cases) {
    pugi::xml_node test = suite.append_child("testcase");
    test.append_attribute("classname") = "branchsmith";
    test.append_attribute("name") = XmlText(Printable(checked.path)).c_str();
    test.append_attribute("time").set_value(checked.seconds, 4);
    const std::string text = CaseText(checked);
    const auto failing = std::ranges::find(checked.findings, true, &triage::Finding::fails);
    if (failing != checked.findings.end()) {
      ++failures;
      AddProblem(test, "failure", failing->evidence.oracle, Headline(*failing), text);
    } else if (!checked.why.empty()) {
      ++errors;
      AddProblem(test, "error", std::string(NameOf(checked.verdict)), checked.why, text);
    } else {
      test.append_child("system-out").text() = XmlText(text).c_str();
    }
  }
  suite.append_attribute("name") = "branchsmith";
  suite.append_attribute("tests") = results.cases.size();
  suite.append_attribute("failures") = failures;
  suite.append_attribute("errors") = errors;
  suite.append_attribute("skipped") = 0;
  suite.append_attribute("time").set_value(results.seconds, 4);
  std::ostringstream xml;
  document.save(xml, "  ");
  return xml.str();
}

}  // namespace branchsmith::report
