"""An index that is out of range must raise an error that can be caught, with several threads too."""
import torch
import torch.nn.functional as F

def look_up(tokens, table):
    return F.embedding(tokens, table)

compiled = torch.compile(look_up, backend="inductor", options={"cpp.threads": 2})
try:
    compiled(torch.arange(1, 65), torch.ones(64, 64))
except (IndexError, RuntimeError):
    print("refused")

# /// bug
# title = "an index that is out of range aborts the process if its kernel has several threads"
# link = "https://github.com/pytorch/pytorch/issues/195402"
# versions = ["2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "loud"
# needs = ["cpp.threads|options", "embedding|nll_loss|cross_entropy|gather|index_select"]
# symptom = "process crashes"
#
# [[neutraliser]]
# function = "torch._inductor.codegen.cpp:CppKernel.codegen_loops_impl"
# old = "kernel.gen_body(code)"
# new = '''
# start = len(code._lines)
# kernel.gen_body(code)
# if worksharing.in_parallel and any("index out of bounds" in str(getattr(line, "line", line)) for line in code._lines[start:]):
#     code._lines.insert(start, "try {")
#     code.writeline('} catch (...) { _Pragma("omp critical") bad_index = std::current_exception(); }')
# '''
#
# [[neutraliser]]
# function = "torch._inductor.codegen.cpp:KernelGroup.codegen_group"
# old = "code.splice(self.loops_code)"
# new = '''
# catches = "bad_index" in self.loops_code.getvalue()
# code.writelines(["std::exception_ptr bad_index;"] * catches)
# code.splice(self.loops_code)
# code.writelines(["if (bad_index) std::rethrow_exception(bad_index);"] * catches)
# '''
# ///
