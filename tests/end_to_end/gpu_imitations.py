"""Backends that do on the CPU what only a GPU's do: reuse memory, fail late and round to TF32."""

import itertools
from types import SimpleNamespace

import torch
from torch._decomp import core_aten_decompositions
from torch._dynamo.backends.common import aot_autograd
from torch._dynamo.mutation_guard import GenerationTracker
from torch._functorch.aot_autograd import make_boxed_func

OVERWRITTEN = "accessing tensor output of CUDAGraphs that has been overwritten by a subsequent run"
CALLS_BEFORE_REPLAY = 2


class Pool:
    """The memory that all the graphs share. A new step takes back the results of the last."""

    def __init__(self, reports):
        self.step, self.recorded, self.replayed = None, [], []
        self.manager = None
        if reports:
            from torch._inductor.cudagraph_trees import CUDAGraphTreeManager

            # A real one needs a GPU only to be constructed and to run graphs.
            self.manager = object.__new__(CUDAGraphTreeManager)
            self.manager.roots = {}

    def enter(self):
        if self.step != GenerationTracker.generation:
            self.step = GenerationTracker.generation
            self.take_back()
        if self.manager:
            self.manager.current_node = SimpleNamespace(path_live_weakrefs=self.live_storages)

    def live_storages(self):
        from torch._inductor.cudagraph_trees import StorageWeakRefWrapper

        return [StorageWeakRefWrapper(result) for result in self.replayed]

    def take_back(self):
        for result in self.recorded:
            storage = result.untyped_storage()._cdata
            torch._C._set_storage_data_ptr_access_error_msg(storage, OVERWRITTEN)
            if torch.version.cuda:  # Other builds can only invalidate the storage.
                torch._C._set_storage_access_error_msg(result, OVERWRITTEN)
        if self.manager:
            self.manager.current_node = None
        # Without a report, only a result that is handed out again can be known to have expired.
        for result in self.replayed if self.manager else ():
            result.untyped_storage().fill_(0xFF)
        self.recorded, self.replayed = [], []


def with_cuda_graphs(reports, tamper=lambda results: None):
    """A graph's first results are invalidated, and later ones are the same objects each time."""
    pools = []

    def compile_graph(graph, is_backward):
        if not pools:
            pools.append(Pool(reports))
        (pool,), static, addresses, calls = pools, {}, {}, 0

        def run(*inputs):
            nonlocal calls
            calls += 1
            pool.enter()
            results = list(graph(*inputs))
            given = {x.untyped_storage()._cdata for x in inputs if torch.is_tensor(x)}
            for index, result in enumerate(results):
                if not torch.is_tensor(result) or result.untyped_storage()._cdata in given:
                    continue
                if calls <= CALLS_BEFORE_REPLAY:
                    kept = result.clone()
                    pool.recorded.append(kept)
                else:
                    kept = static.setdefault(index, result.clone())
                    assert addresses.setdefault(index, kept.data_ptr()) == kept.data_ptr()
                    kept.data.copy_(result)
                    pool.replayed.append(kept)
                # Autograd takes over the memory of a gradient that nothing else refers to.
                results[index] = kept.detach() if is_backward else kept
            if not is_backward:
                # As if by rounding, so that the result has to be aligned with eager's.
                if torch.is_tensor(results[0]) and results[0].is_floating_point():
                    results[0].data.mul_(1 + 2**-23)
                tamper(results)
            return results

        return make_boxed_func(run)

    return aot_autograd(
        fw_compiler=lambda graph, _: compile_graph(graph, False),
        bw_compiler=lambda graph, _: compile_graph(graph, True),
        decompositions=core_aten_decompositions(),
        keep_inference_input_mutations=True,
    )


def spoil_twelfth_call(results, calls=itertools.count(1)):  # noqa: B008
    if next(calls) == 12:
        results[0].data.mul_(1.01)


cuda_graphs = with_cuda_graphs(reports=True)
cuda_graphs_with_wrong_value = with_cuda_graphs(reports=True, tamper=spoil_twelfth_call)
unreported_graphs = with_cuda_graphs(reports=False)
unreported_graphs_with_wrong_value = with_cuda_graphs(reports=False, tamper=spoil_twelfth_call)


def failing_from_call(first):
    """The call returns as usual. Only a wait for the GPU shows the fault, and every later one."""

    def synchronize(gpu=None):
        raise RuntimeError("CUDA error: an illegal memory access was encountered\nSearch for it.")

    def backend(graph, _):
        calls = []

        def run(*inputs):
            calls.append(None)
            if len(calls) == first:
                torch.cuda.is_initialized = torch.cuda.device_count = lambda: 1
                torch.cuda.memory_reserved, torch.cuda.synchronize = lambda gpu: 1, synchronize
            return graph(*inputs)

        return run

    return backend


illegal_address = failing_from_call(1)
illegal_address_in_second_call = failing_from_call(2)


def with_tf32(factor):
    """Cuts the factors of matrix products down to 10 bits, as Triton's kernels do."""

    def cut(x):
        return (x.contiguous().view(torch.int32) & ~0x1FFF).view(torch.float32)

    class Truncating(torch.fx.Interpreter):
        def call_function(self, target, args, kwargs):
            if target is torch.ops.aten.mm.default:
                return factor * (cut(args[0]) @ cut(args[1]))
            if target is torch.ops.aten.addmm.default:
                return args[0] + factor * (cut(args[1]) @ cut(args[2]))
            return super().call_function(target, args, kwargs)

    return aot_autograd(fw_compiler=lambda graph, _: make_boxed_func(Truncating(graph).run))


tf32 = with_tf32(1)
tf32_off_by_two_per_cent = with_tf32(1.02)
