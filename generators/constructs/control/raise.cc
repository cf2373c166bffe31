// The program's own exceptions: raised, chained, raised again and inspected.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteRaise(Builder& b) {
  Snippet s(b);
  s.Define("fault", "Fault", R"py(
class $self(`ValueError;KeyError;Exception`):
    def __init__(self, code, value=None):
        super().__init__(code)
        self.value = value)py");
  s.Write("@r = None");
  return s.WriteOneOf({
      R"py(
try:
    if `$test;$bool;$int > 1`:
        raise $fault($int, $x + 1)
    $BRANCH
except $fault as e:
    @r = `e.value;e.args;(e.value, e.__context__);str(e);repr(e)`)py",
      R"py(
try:
    try:
        $BRANCH
        raise `KeyError($str);ZeroDivisionError;StopIteration($int)`
    except Exception as e:
        raise $fault($int, $x)`; from e; from None`
except $fault as e:
    @r = (type(e.__cause__).__name__, type(e.__context__).__name__, e.__suppress_context__))py",
      R"py(
try:
    try:
        raise `$fault($str);ValueError($int, $str);NotImplementedError`
    `except Exception;finally`:
        $BRANCH
        raise
except Exception as e:
    @r = `e.args;e.__traceback__ is None;e.with_traceback(None).args;type(e).__name__`)py",
      R"py(
try:
    (lambda v: (_ for _ in ()).throw($fault(v)))($int)
except $fault as e:
    e.`__cause__;__context__` = KeyError()
    @r = (e.args, e.__suppress_context__))py",
  });
}

const Registration kRaiseConstruct({.weight = 7, .statement = WriteRaise});

}  // namespace
}  // namespace branchsmith::generators
