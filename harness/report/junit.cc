#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

#include "harness/report/formats.h"
#include "harness/report/table.h"
#include "harness/report/text.h"

namespace branchsmith::report {

std::string JunitOf(const std::vector<JunitCase>& cases, double seconds) {
  pugi::xml_document document;
  pugi::xml_node suite = document.append_child("testsuites").append_child("testsuite");
  for (const JunitCase& each : cases) {
    pugi::xml_node test = suite.append_child("testcase");
    test.append_attribute("classname") = "branchsmith";
    test.append_attribute("name") = PrintableLines(Printable(each.name)).c_str();
    test.append_attribute("time").set_value(each.seconds, 4);
    pugi::xml_node body =
        test.append_child(each.problem.empty() ? "system-out" : each.problem.c_str());
    body.text() = PrintableLines(each.text).c_str();
    if (each.problem.empty()) continue;
    body.append_attribute("type") = PrintableLines(Printable(each.type)).c_str();
    body.append_attribute("message") = PrintableLines(Printable(each.message)).c_str();
  }
  suite.append_attribute("name") = "branchsmith";
  suite.append_attribute("tests") = cases.size();
  suite.append_attribute("failures") = std::ranges::count(cases, "failure", &JunitCase::problem);
  suite.append_attribute("errors") = std::ranges::count(cases, "error", &JunitCase::problem);
  suite.append_attribute("skipped") = std::ranges::count(cases, "skipped", &JunitCase::problem);
  suite.append_attribute("time").set_value(seconds, 4);
  std::ostringstream xml;
  document.save(xml, "  ");
  return xml.str();
}

std::string JunitOf(const triage::Results& results) {
  if (!results.planned.empty())
    return JunitOf(JunitCasesOf(TableOf(results), results.findings), results.seconds);
  std::vector<JunitCase> cases;
  for (const triage::Case& checked : results.cases) {
    JunitCase test{checked.path, checked.seconds};
    const auto failing = std::ranges::find(checked.findings, true, &triage::Finding::fails);
    if (failing != checked.findings.end()) {
      test = {test.name, test.seconds, "failure", failing->evidence.oracle, Headline(*failing)};
    } else if (!checked.why.empty()) {
      test = {test.name, test.seconds, "error", std::string(NameOf(checked.verdict)), checked.why};
    }
    test.text = CaseText(checked);
    cases.push_back(std::move(test));
  }
  return JunitOf(cases, results.seconds);
}

}  // namespace branchsmith::report
