"""What the product is timed against, each in an environment of its own."""

import json
import subprocess
from pathlib import Path

from audit.location import ROOT
from benchmarks.speed.exports import GROUPS

LAST_RELEASE = "32f40e3"
_SUBGROUPS = f"""
import json, statistics, sys, time, pandas, pysubgroup as ps
table, times = pandas.read_csv(sys.argv[1]), []
table = table[{list(GROUPS)}].astype(object).assign(rejected=table["result"] == "Reject")
for _ in range(int(sys.argv[2])):
    start = time.perf_counter(), time.process_time()
    space = ps.create_selectors(table, ignore=["rejected"])
    target = ps.BinaryTarget("rejected", True)
    ps.DFS().execute(ps.SubgroupDiscoveryTask(table, target, space, ps.WRAccQF(), depth=3))
    times.append((time.perf_counter() - start[0], time.process_time() - start[1]))
print(json.dumps(dict(zip(("wall", "cpu"), map(statistics.median, zip(*times))))))
"""


def install_release(folder: Path) -> Path:
    """Give the release's checkout, with its own locked environment."""
    for command in (
        ["git", "clone", "--quiet", ROOT, folder],
        ["git", "-C", folder, "checkout", "--quiet", LAST_RELEASE],
        ["uv", "sync", "--quiet", "--locked", "--no-dev", "--project", folder],
    ):
        subprocess.run(command, check=True)
    return folder


def time_pysubgroup(export: Path, repeats: int) -> dict[str, float]:
    """Give its median seconds by each clock. It needs an older NumPy than the product does."""
    command = ["uv", "run", "--quiet", "--isolated", "--no-project", "--with", "pysubgroup"]
    command += ["python", "-c", _SUBGROUPS, str(export), str(repeats)]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
