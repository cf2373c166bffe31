"""A small GPT that trains with masks, dropout, autocast and a compiled AdamW, on ranks or alone."""

import argparse

import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.checkpoint import checkpoint

VOCABULARY, LENGTH, HEADS = 61, 16, 4


class Block(nn.Module):
    def __init__(self, width, is_fused):
        super().__init__()
        self.is_fused = is_fused
        self.before_attention, self.before_mlp = nn.LayerNorm(width), nn.LayerNorm(width)
        self.qkv, self.merge = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.mlp = nn.Sequential(
            nn.Linear(width, 4 * width), nn.GELU(), nn.Linear(4 * width, width)
        )
        self.dropout = nn.Dropout(0.1)

    def attend(self, x, allowed):
        q, k, v = self.qkv(x).unflatten(-1, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        if self.is_fused:
            mixed = F.scaled_dot_product_attention(q, k, v, allowed)
        else:
            scores = (q @ k.mT / q.size(-1) ** 0.5).masked_fill(~allowed, -1e9)
            mixed = self.dropout(scores.softmax(-1)) @ v
        return self.merge(mixed.transpose(1, 2).flatten(2))

    def update(self, x, allowed):
        x = x + self.dropout(self.attend(self.before_attention(x), allowed))
        return x + self.dropout(self.mlp(self.before_mlp(x)))

    def forward(self, x, allowed):
        # Around the block, FSDP's hooks would break the graph, and the block would run eagerly.
        if options.checkpoint:
            return checkpoint(self.update, x, allowed, use_reentrant=False)
        return self.update(x, allowed)


class Gpt(nn.Module):
    def __init__(self, layers, width):
        super().__init__()
        self.tokens, self.places = nn.Embedding(VOCABULARY, width), nn.Embedding(LENGTH, width)
        self.blocks = nn.ModuleList(Block(width, is_fused=n % 2) for n in range(layers))
        self.norm, self.head = nn.LayerNorm(width), nn.Linear(width, VOCABULARY, bias=False)

    def forward(self, tokens, lengths, targets):
        places = torch.arange(LENGTH)
        allowed = (places <= places[:, None]) & (places < lengths[:, None, None, None])
        x = self.tokens(tokens) + self.places(places)
        for block in self.blocks:
            x = block(x, allowed)
        logits = self.head(self.norm(x))
        return logits, F.cross_entropy(logits.flatten(0, 1), targets.flatten())


parser = argparse.ArgumentParser()
parser.add_argument("--autocast", action="store_true")
parser.add_argument("--checkpoint", action="store_true")
parser.add_argument("--parallel", choices=["ddp", "fsdp"], help="under torchrun")
parser.add_argument("--layers", type=int, default=2)
parser.add_argument("--width", type=int, default=32)
parser.add_argument("--steps", type=int, default=3)
options = parser.parse_args()

torch.manual_seed(0)
model = Gpt(options.layers, options.width)
if options.parallel:
    torch.distributed.init_process_group("gloo")
    torch.manual_seed(1 + torch.distributed.get_rank())
if options.parallel == "ddp":
    model = nn.parallel.DistributedDataParallel(model)
if options.parallel == "fsdp":
    from torch.distributed.fsdp import fully_shard

    mesh = torch.distributed.init_device_mesh("cpu", (torch.distributed.get_world_size(),))
    for part in (*model.blocks, model):
        fully_shard(part, mesh=mesh)
optimizer = torch.optim.AdamW(model.parameters(), lr=6e-4, weight_decay=0.1)
forward, step = torch.compile(model), torch.compile(lambda: optimizer.step())
for _ in range(options.steps):
    text = torch.randint(VOCABULARY, (4, LENGTH + 1))
    optimizer.zero_grad()
    with torch.autocast("cpu", torch.bfloat16, enabled=options.autocast):
        _, loss = forward(text[:, :-1], torch.randint(4, LENGTH, (4,)), text[:, 1:])
    loss.backward()
    step()
if options.parallel:
    torch.distributed.destroy_process_group()
