"""The public `branchsmith.splice`."""

import pytest
import torch
from torch import fx, nn

import branchsmith


class Backbone(nn.Module):
    def __init__(self, activation):
        super().__init__()
        self.early, self.late = nn.Linear(4, 4), nn.Linear(4, 4)
        self.scale = nn.Parameter(torch.rand(4))
        self.activation = activation

    def forward(self, x):
        skip = self.activation(self.early(x))
        return skip, self.late(skip) * self.scale


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.backbone = Backbone(torch.relu)
        # The same name as a layer of the guest.
        self.early = nn.Linear(8, 2)

    def forward(self, x):
        skip, deep = self.backbone(x + 1)
        return self.early(torch.cat([skip, deep], -1))


X = torch.linspace(-2, 2, 12).view(3, 4)


def with_backbone(host, backbone):
    return host.early(torch.cat(backbone(X + 1), -1))


@pytest.mark.parametrize("prepare", [lambda host: host, fx.symbolic_trace])
def test_backbone_is_replaced_with_its_skip_connection(prepare):
    host, guest = Net(), Backbone(torch.tanh)
    before = host(X)
    spliced = branchsmith.splice(prepare(host), "backbone", guest)
    assert torch.equal(spliced(X), with_backbone(host, guest))
    assert torch.equal(host(X), before)
    assert not torch.equal(spliced(X), before)
    targets = [node.target for node in spliced.graph.nodes]
    assert torch.tanh in targets and torch.relu not in targets and "backbone" not in targets


def test_parameters_are_trainable_copies():
    host, guest = Net(), Backbone(torch.tanh)
    spliced = branchsmith.splice(host, "backbone", guest)
    assert sorted(spliced.state_dict()) == sorted(host.state_dict())
    spliced(X).sum().backward()
    assert all(x.grad is not None for x in spliced.parameters())
    assert all(x.grad is None for x in [*host.parameters(), *guest.parameters()])


def test_guests_layers_do_not_take_the_hosts_names():
    host = nn.Sequential(nn.Linear(4, 4), nn.ReLU(), nn.Linear(4, 4))
    guest = nn.Sequential(nn.Linear(4, 4), nn.Tanh())
    once = branchsmith.splice(host, ["_1"], guest)
    twice = branchsmith.splice(once, ["_2"], guest)
    assert torch.equal(once(X), host[2](guest(host[0](X))))
    assert torch.equal(twice(X), guest(guest(host[0](X))))


def test_skip_connection_is_taken_from_inside_the_guest():
    host, guest = fx.symbolic_trace(Net()), nn.Sequential(nn.Linear(4, 4), nn.Tanh())
    with pytest.raises(ValueError, match="pair them with `outputs`"):
        branchsmith.splice(host, "backbone", guest)
    spliced = branchsmith.splice(host, "backbone", guest, outputs={"relu": "_0"})
    assert torch.equal(spliced(X), with_backbone(host, lambda x: (guest[0](x), guest(x))))


def test_each_call_is_replaced_and_a_stock_layer_follows_eval():
    shared = nn.Linear(4, 4)
    host, guest = nn.Sequential(shared, shared), nn.BatchNorm1d(4, eps=3)
    spliced = branchsmith.splice(host, "0", guest)
    assert torch.equal(spliced.eval()(X), X / 4)
    assert len(list(spliced.parameters())) == 2
    with pytest.raises(ValueError, match="calls '0' twice"):
        inner = nn.Sequential(shared)
        branchsmith.splice(fx.symbolic_trace(nn.Sequential(inner, inner)), "0", guest)


def test_what_does_not_fit_is_refused():
    with pytest.raises(ValueError, match="no node or submodule 'neck'"):
        branchsmith.splice(Net(), "neck", nn.Identity())
    with pytest.raises(ValueError, match="does not take"):
        branchsmith.splice(Net(), "backbone", fx.symbolic_trace(lambda x, y: (x, y)))
