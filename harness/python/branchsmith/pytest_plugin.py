"""`pytest --branchsmith`: each passing test that calls compiled code is checked as a script."""

import os
import sys
import tempfile
from collections.abc import Callable, Generator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from branchsmith import driver

if TYPE_CHECKING:
    from branchsmith.backends.frontends.compile import CompiledFunction

_SCRIPT = '''\
import os, sys
import pytest

os.chdir({folder!r})
sys.path += {search_path!r}


class OneTest:
    """Drops the suite's options that choose tests, start processes or write reports."""

    @pytest.hookimpl(wrapper=True)
    def pytest_cmdline_main(self, config):
        config.args[:] = [{test!r}]
        off = dict(branchsmith=False, numprocesses=0, lf=False, stepwise=False, no_cov=True)
        off.update(dist="no", tx=[], loadgroup=False)
        vars(config.option).update(off, xmlpath=None, htmlpath=None, basetemp=None, usepdb=False)
        return (yield)


# The test may assert things about compilation, so its own outcome is not the script's.
pytest.main({arguments!r}, plugins=[OneTest()])
'''


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("branchsmith")
    group.addoption("--branchsmith", action="store_true", help="compare compiled calls with eager")
    group.addoption("--branchsmith-backend", metavar="NAME", help="instead of the tests' own")
    group.addoption("--branchsmith-explore", action="store_true", help="also try other inputs")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "no_branchsmith: leave this test out of --branchsmith")
    if config.option.branchsmith:
        config.pluginmanager.register(_Checks(config))


class _CallWatch:
    """A listener that changes nothing, and notes a compiled call of any process in a file."""

    def __init__(self, mark: str) -> None:
        from branchsmith.backends.frontends import compile as interception
        from branchsmith.backends.frontends import export

        self.mark = Path(mark)
        interception.install(__file__)
        export.install_export()
        interception.settings.listener = self
        os.register_at_fork(after_in_child=lambda: setattr(interception.settings, "listener", self))

    def call(
        self, callee: "CompiledFunction", args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> Any:
        self.mark.touch()
        return callee.compiled(*args, **kwargs)

    def backward(self, run: Callable[[], Any]) -> Any:
        return run()

    def instead_of_internal(self, function: Any) -> None:
        return None


class _Checks:
    def __init__(self, config: pytest.Config) -> None:
        folder = tempfile.TemporaryDirectory()
        config.add_cleanup(folder.cleanup)
        self.mark = _CallWatch(os.path.join(folder.name, "called")).mark
        self.config = config
        self.tests: list[pytest.TestReport] = []
        self.cases: list[tuple[str, driver.Record]] = []

    def pytest_runtest_logstart(self) -> None:
        self.mark.unlink(missing_ok=True)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self) -> Generator[None, Any, Any]:
        from branchsmith.worker.standalone.children import prepare_children

        entry = f"from {__name__} import _CallWatch; _CallWatch({str(self.mark)!r})"
        with pytest.MonkeyPatch.context() as changes:
            for name, value in prepare_children(str(self.mark.parent), entry).items():
                changes.setenv(name, value)
            return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, Any]:
        report = yield
        if self.mark.exists() and not item.get_closest_marker("no_branchsmith"):
            # On the report, it also reaches the process that xdist's workers report to.
            # xdist's `loadgroup` adds to the id of a test.
            nodes = item.listchain()
            names = [
                x.name
                for x in nodes
                if not isinstance(x, pytest.File | pytest.Directory | pytest.Session)
            ]
            report.branchsmith_test = "::".join([str(item.path), *names])
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "call" and report.passed and hasattr(report, "branchsmith_test"):
            self.tests.append(report)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, Any, Any]:
        outcome = yield
        if self.tests and not hasattr(self.config, "workerinput"):
            session.testscollected += len(self.tests)  # of which pytest shows its progress
            for test, case in zip(self.tests, self._check(), strict=True):
                self._report(test, case)
        return outcome

    def _check(self) -> list[driver.Record]:
        options = self.config.option
        with tempfile.TemporaryDirectory() as folder:
            scripts = [Path(folder, f"{index}.py") for index in range(len(self.tests))]
            for script, test in zip(scripts, self.tests, strict=True):
                script.write_text(self._script_for(test), encoding="utf-8")
            try:
                return driver.check(
                    scripts, options.branchsmith_backend, options.branchsmith_explore
                )
            except RuntimeError as error:
                raise pytest.UsageError(str(error)) from None

    def _script_for(self, test: pytest.TestReport) -> str:
        invocation = self.config.invocation_params
        return _SCRIPT.format(
            folder=str(invocation.dir),
            search_path=sys.path,
            test=vars(test)["branchsmith_test"],
            arguments=[*map(str, invocation.args)],
        )

    def _report(self, test: pytest.TestReport, case: driver.Record) -> None:
        text = case["text"].replace(case["path"], test.nodeid)
        agrees = case["verdict"] == "agree"
        self.cases.append((text, case))
        name = f"{test.nodeid}[branchsmith]"
        location = (test.location[0], test.location[1], f"{test.location[2]}[branchsmith]")
        hook = self.config.hook
        hook.pytest_runtest_logstart(nodeid=name, location=location)
        for when in ("setup", "call", "teardown"):
            fails = when == "call" and not agrees
            outcome: Any = "failed" if fails else "passed"
            phase: Any = when
            report = pytest.TestReport(name, location, {}, outcome, text if fails else None, phase)
            hook.pytest_runtest_logreport(report=report)
        hook.pytest_runtest_logfinish(nodeid=name, location=location)

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        terminalreporter.section("branchsmith")
        for text, case in self.cases:
            if case["verdict"] == "agree" and text.count("\n") > 1:
                terminalreporter.write(text)
        agreeing = sum(case["verdict"] == "agree" for _, case in self.cases)
        terminalreporter.line(f"{agreeing} of {len(self.cases)} tests with compiled calls agree")
