"""Greedy decoding with a static key-value cache. The decoder keeps its last result, unread."""

import sys

import torch
from torch import nn

device = sys.argv[1]
LENGTH, WIDTH, WORDS = 24, 16, 50


class Decoder(nn.Module):
    def __init__(self):
        super().__init__()
        self.embedding, self.norm = nn.Embedding(WORDS, WIDTH), nn.LayerNorm(WIDTH)
        self.projection, self.head = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WORDS)
        self.register_buffer("keys", torch.zeros(LENGTH, WIDTH))
        self.register_buffer("values", torch.zeros(LENGTH, WIDTH))
        self.last_logits = None

    def forward(self, token, position):
        x = self.embedding(token)
        query, key, value = self.projection(self.norm(x)).chunk(3, -1)
        self.keys[position], self.values[position] = key, value
        is_ahead = torch.arange(LENGTH, device=x.device) > position
        weights = (query @ self.keys.t()).masked_fill(is_ahead, -torch.inf).softmax(-1)
        return self.head(nn.functional.gelu(x + weights @ self.values))


decoder = Decoder().to(device)
step = torch.compile(decoder)
tokens = [torch.tensor([1], device=device)]
with torch.no_grad():
    for position in range(LENGTH):
        logits = decoder.last_logits = step(tokens[-1], torch.tensor([position], device=device))
        tokens.append(logits.argmax(-1))
print(torch.cat(tokens).tolist())
