"""Runs a campaign in two shards, kills each at a random moment, resumes it and merges the two.

Usage: PYTHON killed_campaign.py BRANCHSMITH OUT MINUTES fuzz|sweep [OPTION...]

The shards run in turn, with one worker. `fuzz` searches for MINUTES in all. A sweep runs to its
end, and MINUTES only bounds the moment of the kill. The last line is a row of figures.
"""

import collections
import contextlib
import ctypes
import json
import os
import random
import re
import resource
import sqlite3
import subprocess
import sys
from pathlib import Path

SHARDS = 2
PR_SET_CHILD_SUBREAPER = 36


def cpu_minutes():
    """Waits for the workers that a killed driver has left, so that their time counts too."""
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (used.ru_utime + used.ru_stime) / 60


def stored(campaign):
    keys = set()
    for file in campaign.glob("campaign/*.sqlite"):
        with contextlib.closing(sqlite3.connect(file)) as database:
            keys |= set(database.execute("SELECT kind, key FROM records"))
    return keys


def run_shard(command, folder, seconds, is_timed):
    """Returns what was on the disk after the kill, and the ids that were printed before it."""
    kill_at = random.uniform(0.1, 0.9) * seconds
    log = folder.with_suffix(".log")

    def for_seconds(count):
        return [*command, "-j1", "--out", folder, *(["--time", f"{count:.0f}"] if is_timed else [])]

    with log.open("w") as output:
        with contextlib.suppress(subprocess.TimeoutExpired):
            subprocess.run(for_seconds(seconds), stdout=output, stderr=output, timeout=kill_at)
        cpu_minutes()
        before = stored(folder), set(re.findall(r"findings/(\w{8})/", log.read_text()))
        print(f"{folder} was killed after {kill_at:.0f} s", flush=True)
        subprocess.run(for_seconds(seconds - kill_at), stdout=output, stderr=output)
    return before


def main(branchsmith, out, minutes, command, *options):
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)
    shards = [Path(out, f"shard-{number + 1}") for number in range(SHARDS)]
    merged = Path(out, "merged")
    Path(out).mkdir(parents=True)
    records, printed = set(), set()
    for number, folder in enumerate(shards, 1):
        shard = [branchsmith, command, *options, "--shard", f"{number}/{SHARDS}"]
        kept, shown = run_shard(shard, folder, float(minutes) * 60 / SHARDS, command == "fuzz")
        records, printed = records | kept, printed | shown

    with merged.with_suffix(".json").open("w") as results:
        merge = [branchsmith, "merge", *shards, "--out", merged, "--json"]
        subprocess.run(merge, stdout=results, stderr=subprocess.DEVNULL)
    results = json.loads(merged.with_suffix(".json").read_text())
    findings = results["findings"]
    row = {
        "cpu_minutes": round(cpu_minutes(), 1),
        "programs": results["stats"]["programs"],
        "unexamined": results["stats"]["unexamined"],
        "findings": len(findings),
        "known": sum(bool(each["known"]) for each in findings),
        "stages": collections.Counter(each["stage"] for each in findings),
        "printed_before_kills": len(printed),
        "lost_findings": sorted(printed - {each["id"] for each in findings}),
        "lost_records": len(records - stored(merged)),
    }
    print(json.dumps(row))


if __name__ == "__main__":
    main(*sys.argv[1:])
