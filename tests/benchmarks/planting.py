"""Spoils one result or gradient of the compiled side, just before branchsmith looks at it.

sensitivity.py puts a call of `plant_from` in front of a script.
"""

import json
import random
import sys
import weakref

import torch
from torch.utils._pytree import keystr, tree_flatten_with_path

from branchsmith.worker.jobs.compare import CompareReply
from branchsmith.worker.runtime.session import Session


def spoil(tensor, fault, factor, seed):
    values = tensor.data
    places = (values.isfinite() & (values != 0)).nonzero()
    place = tuple(places[random.Random(seed).randrange(len(places))]) if len(places) else ...
    if fault == "sign":
        values.neg_()
    elif fault == "factor":
        values.copy_(values.double() * factor)
    else:
        values[place] = 0 if fault == "zero" else torch.nan


def can_be_spoiled(tensor):
    if not isinstance(tensor, torch.Tensor) or tensor.is_meta or tensor.dtype == torch.bool:
        return False
    values = tensor.detach()
    return values.layout == torch.strided and bool((values.isfinite() & (values != 0)).any())


def plant_from(arguments, order):
    sys.argv[1:] = arguments
    with open(order) as file:
        plant(**json.load(file))


def plant(listing=None, event=None, target=None, **fault):
    """With `listing`, it spoils nothing, and writes what it could have spoiled to that file."""
    end, leaves, targets = Session._end, weakref.WeakValueDictionary(), []

    def tensors_of(site, names):
        if site["kind"] == "backward":
            return {f"{name}.grad": leaf.grad for name, leaf in leaves.items()}
        subject = names.get("function")
        parameters = (
            dict(subject.named_parameters()) if isinstance(subject, torch.nn.Module) else {}
        )
        for path, value in tree_flatten_with_path([parameters, names.get("args")])[0]:
            if isinstance(value, torch.Tensor) and value.is_leaf and value.requires_grad:
                leaves[keystr(path[1:])] = value
        return {
            f"result{keystr(path)}": x for path, x in tree_flatten_with_path(names.get("result"))[0]
        }

    def planting_end(session, site, names, *rest):
        if isinstance(session.reply, CompareReply):
            tensors = tensors_of(site, names)
            if listing:
                spoilable = filter(lambda name: can_be_spoiled(tensors[name]), tensors)
                targets.extend(
                    (session.index, n, tensors[n].is_floating_point(), tensors[n].numel())
                    for n in spoilable
                )
                with open(listing, "w") as file:
                    json.dump(targets, file)
            elif session.index == event and tensors.get(target) is not None:
                spoil(tensors[target], **fault)
        end(session, site, names, *rest)
        # The sides are made the same after each event, so the rest cannot show this fault.
        if isinstance(session.reply, CompareReply) and session.index == event:
            session.stop()

    Session._end = planting_end
