// NumPy code, which Dynamo traces into torch operators.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteNumpy(Builder& b) {
  if (b.policy().device != "cpu") return false;
  Snippet s(b);
  if (b.rng().Percent(50)) {
    s.Write("@_array = $x.detach().float().numpy()");
  } else {
    s.Declare("array", b.rng().Pick(b.palette().homes),
              "np.array([[1.0, -2.0], [0.5, 3.0]], dtype=np.float`32;64`)");
    s.With("_array", s["array"]).Offer("new_strides", "@array = $array.T");
  }
  b.MaybeBreakGraph();
  return s.WriteOneOf({
      R"py(@r = torch.from_numpy(np.`abs($_array);maximum($_array, 1);stack([$_array, $_array]);
            where($_array > 0, $_array, 1);cumsum($_array);clip($_array, -1, 2)`).clone())py",
      R"py(@r = torch.`as_tensor;tensor`(`$_array * $int;$_array.T + 1;
            $_array.reshape(-1)[::2] - $float;$_array.astype(np.float64);
            np.ones($_array.shape, dtype=np.int64)`).clone())py",
      R"py(@r = `$_array.shape;$_array.ndim;$_array.size;isinstance($_array, np.ndarray);
            float($_array.sum());np.finfo(np.float32).bits;$_array.tolist()`)py",
  });
}

const Registration kNumpyConstruct({.weight = 5, .statement = WriteNumpy});

}  // namespace
}  // namespace branchsmith::generators
