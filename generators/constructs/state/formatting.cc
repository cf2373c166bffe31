// Strings made from numbers and sizes, and taken apart again.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteFormatting(Builder& b) {
  return Snippet(b).WriteOneOf({
      R"py(@s = f"{$int}`;:{$float};/{$x.shape};{$x.dtype};{$bool!r:>6}`")py",
      R"py(@s = f"{`$int;$x.numel()`:`03d;>4;+;x;.1f`}")py",
      R"py(@s = f"{$float:`.2f;g;8.1e;+`}")py",
      R"py(@s = `"%d-%s" % ($int, $str);"%(a)5.1f" % {"a": $float};"{} {k}".format($int, k=$str);
            "{0[1]}".format([1, $int]);format($int, "b")`)py",
      R"py(@s = `str($int);repr($float);str($x.shape);str(($int, $str));hex($int);bin($int);
            chr(97 + $int % 5);ascii($str)`)py",
      R"py(@s = $str`.upper();.title();.replace("a", "bb");.center(5, "*");.strip("a");[::-1]; * 2;
            .zfill(3);.removeprefix("A")`)py",
      R"py(@s = "-".join(`map(str, $x.shape);[$str, str($int)];sorted($str)`))py",
      R"py(@r = $str.`split();partition(" ");encode();startswith(("a", "A"));find("b");isalpha();
            count("b")`)py",
      R"py(@r = re.`sub("[ab]", "x", $str);findall("[a-z]", $str);match("a", $str) is None`)py",
      R"py(@x = $x + `len($str);ord($str[0]);($str < "b");("b" in $str);int(str($int) + "0")`)py",
  });
}

const Registration kFormattingConstruct({.weight = 6, .statement = WriteFormatting});

}  // namespace
}  // namespace branchsmith::generators
