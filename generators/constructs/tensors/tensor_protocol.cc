// The parts of a tensor's interface that Dynamo implements itself.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteTensorProtocol(Builder& b) {
  return Snippet(b).WriteOneOf({
      R"py(@r = `$x.type();$x.type(torch.float64);$x.type("torch.DoubleTensor");
            $x.new([1.0, 2.0]);$x.new_tensor([$int, $float]);$x.data;
            $x.T if $x.dim() == 2 else $x.real`)py",
      R"py(@r = `$x.size(dim=-1);$x.stride(0);
            $x.is_contiguous(memory_format=torch.channels_last);$x.get_device();
            $x.is_complex();$x.is_nested;$x.is_quantized;$x.is_meta;
            $x.untyped_storage().size();$x.data_ptr() == $y.data_ptr();$x._base is None`)py",
      R"py(@r = `1.0 in $x;[v + 1 for v in $x];list(reversed($x));[1, 2, 3][($x > 0).any()];
            range(3)[($x > 0).any().long()];complex($x.sum());divmod($x.numel(), 2)`)py",
      R"py(@r = torch.`tensor([$x.sum(), $y.sum()]);tensor([$x.numel(), $int]);
            as_tensor([[$float], [$int]]);FloatTensor([1, $int]);LongTensor([$int]);
            scalar_tensor($float);full((2,), $x.detach().sum());asarray([$bool])`)py",
      R"py(@r = torch.`sym_max($x.numel(), $int);sym_min($x.numel(), 4);sym_int($x.numel() / 2);
            sym_float($x.numel());sym_not($x.numel() > 4);sym_sum([$x.numel(), $int]);
            sym_ite($x.numel() > 4, 1, 2)`)py",
      R"py(@r = torch.`is_tensor($int);is_floating_point($x);is_complex($x);
            overrides.has_torch_function(($x,));overrides.is_tensor_like($x);
            jit.is_scripting();jit.annotate(int, $int);get_default_device();
            are_deterministic_algorithms_enabled();is_inference_mode_enabled();
            cuda.is_available();iinfo(torch.int8).max;get_autocast_dtype("cpu");
            can_cast($x.dtype, torch.int32);nn.modules.utils._pair($int);device("cpu", 0)`)py",
      R"py(@x = torch.ops.aten.`add($x, $y);add.Tensor($x, $y, alpha=2);relu.default($x);
            sub.Scalar($x, 2);mul($x, torch.ops.aten.sym_numel($x))`)py",
      R"py(@x = `torch.Tensor.add($x, $y);$x.__rsub__(2);$x.__neg__();
            torch.add(input=$x, other=$y);$x.add(other=$y);
            torch.sub(*[$x, $y], **{"alpha": 2});torch.clamp(**{"input": $x, "max": 1})`)py",
      R"py(@r = `torch.complex($x.float(), $y.float()).conj().imag;
            torch.view_as_real($x.float() * 1j);$x.detach().to_sparse().to_dense();
            $x.to("meta").shape;torch.empty_like($x).fill_(2);$x.clone().detach_();
            torch._foreach_pow(2.0, [$x])`)py",
      R"py(@r = `torch.tensor_split($x.flatten(), torch.tensor([1]));
            torch.meshgrid($x.flatten(), $y.flatten(), indexing="ij")[0];
            torch.broadcast_tensors($x, $y.sum());torch.sort($x, stable=True);
            torch.frexp($x.float())`)py",
  });
}

const Registration kTensorProtocolConstruct({.weight = 10, .statement = WriteTensorProtocol});

}  // namespace
}  // namespace branchsmith::generators
