"""A pretrained model as an AOTInductor package with a dynamic batch. Needs transformers."""

import argparse

import torch
import torch._inductor.config


def distilbert():
    from transformers import AutoModel

    model = AutoModel.from_pretrained("distilbert/distilbert-base-uncased")

    def inputs(batch):
        lengths = torch.randint(4, 13, (batch, 1))
        return torch.randint(30000, (batch, 12)), (torch.arange(12) < lengths).long()

    return model, inputs


def resnet18():
    import resnet
    from huggingface_hub import hf_hub_download
    from safetensors.torch import load_file

    model = resnet.resnet18()
    model.load_state_dict(load_file(hf_hub_download("timm/resnet18.a1_in1k", "model.safetensors")))
    return model, lambda batch: (torch.randn(batch, 3, 96, 96),)


def scale_one_sum(graph):
    sums = graph.find_nodes(op="call_function", target=torch.ops.aten.add.Tensor)
    sums = [node for node in sums if node.meta["val"].is_floating_point()]
    sums[-1].update_kwarg("alpha", 1.01)


MODELS = {load.__name__: load for load in (distilbert, resnet18)}

parser = argparse.ArgumentParser()
parser.add_argument("model", choices=MODELS)
parser.add_argument("--fault", action="store_true", help="make one addend 1%% too large")
options = parser.parse_args()

if options.fault:
    torch._inductor.config.post_grad_custom_post_pass = scale_one_sum
model, inputs = MODELS[options.model]()
example, batch = inputs(2), torch.export.Dim("batch", max=64)
program = torch.export.export(model.eval(), example, dynamic_shapes=[{0: batch}] * len(example))
package = torch._inductor.aoti_load_package(torch._inductor.aoti_compile_and_package(program))
for size in (2, 5, 1):
    package(*inputs(size))
