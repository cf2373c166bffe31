"""Huge pages for a child that runs many programs."""

import ctypes

_COLLAPSE = 25  # MADV_COLLAPSE; a kernel before 6.1 refuses it, which does no harm


def use() -> None:
    """Dynamo's objects lie all over a few hundred megabytes, more than the TLB covers."""
    advise = ctypes.CDLL(None).madvise
    with open("/proc/self/maps", "rb") as maps:
        regions = [line.split() for line in maps]
    for addresses, access, _, _, _, *name in regions:
        if access == b"rw-p" and name in ([], [b"[heap]"]):
            start, end = (int(address, 16) for address in addresses.split(b"-"))
            advise(ctypes.c_void_p(start), ctypes.c_size_t(end - start), _COLLAPSE)
