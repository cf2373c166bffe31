"""A pretrained model, used as its documentation shows. Needs transformers."""

import argparse

import torch

TEXTS = ["The compiler keeps what a program means.", "A short one, padded."]


def distilgpt2(dtype):
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
    model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2").to(dtype)
    batch = tokenizer(TEXTS[0], return_tensors="pt")

    def infer(compiled):
        tokens, cache = batch.input_ids, None
        for _ in range(4):
            out = compiled(tokens, past_key_values=cache, use_cache=True)
            tokens, cache = out.logits[:, -1:].argmax(-1), out.past_key_values

    def loss(compiled):
        return compiled(**batch, labels=batch.input_ids).loss

    return model, infer, loss


def t5(dtype):
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained("google-t5/t5-small")
    model = AutoModelForSeq2SeqLM.from_pretrained("google-t5/t5-small").to(dtype)
    batch = tokenizer(TEXTS, text_target=TEXTS[::-1], padding=True, return_tensors="pt")
    return model, lambda compiled: compiled(**batch), lambda compiled: compiled(**batch).loss


def distilbert(dtype):
    from transformers import AutoModelForMaskedLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained("distilbert/distilbert-base-uncased")
    model = AutoModelForMaskedLM.from_pretrained("distilbert/distilbert-base-uncased").to(dtype)
    tokens = tokenizer(TEXTS, padding=True, return_tensors="pt")
    batch = {"input_ids": tokens.input_ids, "attention_mask": tokens.attention_mask}

    def loss(compiled):
        return compiled(**batch, labels=tokens.input_ids).loss

    return model, lambda compiled: compiled(**batch), loss


def resnet18(dtype):
    import resnet
    from huggingface_hub import hf_hub_download
    from safetensors.torch import load_file

    model = resnet.resnet18()
    model.load_state_dict(load_file(hf_hub_download("timm/resnet18.a1_in1k", "model.safetensors")))
    model.to(dtype)
    images, labels = torch.randn(4, 3, 96, 96).to(dtype), torch.randint(1000, (4,))

    def loss(compiled):
        return torch.nn.functional.cross_entropy(compiled(images), labels)

    return model, lambda compiled: compiled(images), loss


MODELS = {load.__name__: load for load in (distilgpt2, t5, distilbert, resnet18)}

parser = argparse.ArgumentParser()
parser.add_argument("model", choices=MODELS)
parser.add_argument("task", choices=["infer", "train"])
parser.add_argument("dtype", choices=["float32", "bfloat16"])
parser.add_argument("--backend", default="inductor", help="'none' runs it eagerly")
options = parser.parse_args()

model, infer, loss = MODELS[options.model](getattr(torch, options.dtype))
compiled = model if options.backend == "none" else torch.compile(model, backend=options.backend)
if options.task == "infer":
    model.eval()
    with torch.no_grad():
        infer(compiled)
else:
    model.train()
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-5)
    for _ in range(3):
        optimizer.zero_grad()
        loss(compiled).backward()
        optimizer.step()
