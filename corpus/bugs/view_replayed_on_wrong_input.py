"""A view of an input is returned, after a write to it, beside another input that is its base."""

import torch


@torch.compile(backend="aot_eager")
def run(last, whole):
    last.mul_(2)
    return whole.clone(), last.transpose(0, -1)


whole = torch.ones(2)
print([t.tolist() for t in run(whole[-1], whole)])

# /// bug
# title = "the view of an input that shares memory with a written one is taken from their base"
# link = "https://github.com/pytorch/pytorch/issues/198095"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "aot_eager"
# stage = "aten"
# severity = "loud"
# error = "incorrect out shape after application of ViewMeta sequence"
#
# [[neutraliser]]
# function = "torch._functorch._aot_autograd.input_output_analysis:create_synthetic_base_metadata"
# old = "o.view_meta_sequence"
# new = 'None if o.output_type.name.endswith("_input") and input_merged else o.view_meta_sequence'
# ///
