"""A reproducer's stand-in for a campaign's guarded allocator, which is written in C++.

It covers the arguments of compiled calls, and the buffers that Inductor's Python wrappers allocate.
"""

from typing import Any

import torch

MARGIN_BYTES = 1 << 14
MARGIN_PATTERN = 0x6B


class Margins:
    def __init__(self) -> None:
        self.blocks: list[torch.Tensor] = []
        torch._C._dynamo.guards._empty_strided_cpu = self.empty_strided

    def allocate(self, length: int) -> Any:
        block = torch.full([length + 2 * MARGIN_BYTES], MARGIN_PATTERN, dtype=torch.uint8)
        self.blocks.append(block)
        return block.untyped_storage()[MARGIN_BYTES : MARGIN_BYTES + length]

    def empty_strided(self, size: Any, stride: Any, dtype: torch.dtype) -> torch.Tensor:
        plain = torch.empty_strided(size, stride, dtype=dtype)
        return plain.set_(self.allocate(plain.untyped_storage().nbytes()), 0, size, stride)

    def surround(self, arguments: Any) -> None:
        moved: dict[int, Any] = {}
        for tensor in arguments:
            if type(tensor) is not torch.Tensor or not tensor.is_cpu or tensor.is_sparse:
                continue
            old = tensor.untyped_storage()
            if old.data_ptr() not in moved:
                moved[old.data_ptr()] = self.allocate(old.nbytes()).copy_(old)
            layout = (tensor.storage_offset(), tensor.shape, tensor.stride())
            tensor.data = tensor.new_empty(0).set_(moved[old.data_ptr()], *layout)

    def are_intact(self) -> bool:
        sides = (side for x in self.blocks for side in (x[:MARGIN_BYTES], x[-MARGIN_BYTES:]))
        return all(side.eq(MARGIN_PATTERN).all() for side in sides)
