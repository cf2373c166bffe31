import torch
import torch._inductor.config

torch._inductor.config.freezing = True
with torch.no_grad():
    torch.compile(torch.nn.Linear(4, 4).eval(), backend="inductor")(torch.ones(2, 4))
