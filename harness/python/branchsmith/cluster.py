"""The Dask client behind `fuzz --scheduler`. harness/cli/cluster_command.cc is on descriptor 3.

It runs as a script, so its task is sent to the workers whole.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

Record = dict[str, Any]

_DRIVER = 3
_PATIENCE_SECONDS = 30

# The kernel ends the run when its Dask worker is killed.
_LAUNCHER = """
import ctypes, importlib.util, os, signal, sys
ctypes.CDLL(None).prctl(1, signal.SIGTERM)
package = importlib.util.find_spec("branchsmith")
if package is None or package.origin is None:
    sys.exit(f"branchsmith is not installed for {sys.executable}")
program = os.path.join(os.path.dirname(package.origin), "bin", "branchsmith")
os.execv(program, [program, *sys.argv[1:], "--python", sys.executable])
"""


def run_shard(name: str, stored: bytes, arguments: list[str]) -> tuple[bytes, str]:
    """On a worker. Returns the shard's file, and why the run failed if it did."""
    with tempfile.TemporaryDirectory() as out:
        file = Path(out, "campaign", name)
        file.parent.mkdir()
        file.write_bytes(stored)
        command = [sys.executable, "-c", _LAUNCHER]
        done = subprocess.run([*command, *arguments, "--json", "--out", out], capture_output=True)
        last_words = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        return file.read_bytes(), "" if done.stdout else last_words or f"status {done.returncode}"


def send(message: Record) -> None:
    os.write(_DRIVER, json.dumps(message).encode() + b"\n")


def submit(client: Any, order: Record) -> Any:
    file = Path(order["file"])

    def deliver(future: Any) -> None:
        try:
            stored, failure = future.result()
            file.write_bytes(stored)
        except BaseException as error:
            failure = f"{type(error).__name__}: {error}"
        send({"shard": order["shard"], **({"failure": failure} if failure else {})})

    future = client.submit(run_shard, file.name, file.read_bytes(), order["arguments"], pure=False)
    future.add_done_callback(deliver)
    return future


def main(address: str) -> None:
    try:
        import distributed
    except ImportError:
        send({"error": f"--scheduler needs Dask; run: {sys.executable} -m pip install distributed"})
        return
    try:
        client = distributed.Client(address, timeout=_PATIENCE_SECONDS)
        client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
    except (OSError, ValueError, TimeoutError) as error:
        send({"error": f"no Dask workers at {address}: {error}"})
        return
    with client, open(_DRIVER, encoding="utf-8", closefd=False) as driver:
        send({"threads": sum(client.nthreads().values())})
        # A task is cancelled when its future goes.
        futures = {}
        for order in map(json.loads, driver):
            futures[order["shard"]] = submit(client, order)


if __name__ == "__main__":
    main(sys.argv[1])
