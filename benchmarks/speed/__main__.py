"""Measure the speed targets, and print them as the tables of docs/benchmarks.md."""

import argparse
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from audit.engine.versions import this_platform
from benchmarks.speed.targets import Targets

ROWS = (
    *("groups", "shapes", "release", "search", "counts"),
    *("resumes", "scaling", "actions", "idle", "demo"),
)
RULES_SHOWN = 10


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("only", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)}")
    parser.add_argument("--rows", type=int, default=100_000, help="for search")
    parser.add_argument("--small", type=int, default=1_000_000, help="for resumes and scaling")
    parser.add_argument("--large", type=int, default=10_000_000, help="for counts and scaling")
    parser.add_argument("--repeats", type=int, default=5, help="of the timings that are medians")
    parser.add_argument("--clock", choices=("wall", "cpu"), default="wall")
    options = vars(parser.parse_args())
    chosen = options.pop("only") or ROWS
    if unknown := set(chosen) - set(ROWS):
        parser.error(f"there is no row {min(unknown)}")
    print(f"{os.cpu_count()} cores of {this_platform()['processor']}; {options['clock']} time.\n")
    with TemporaryDirectory() as folder:
        targets = Targets(Path(folder), **options)
        _print_targets(targets, [row for row in ROWS[:-1] if row in chosen])
        if "demo" in chosen:
            _print_demo(targets.demo())


def _print_targets(targets: Targets, names: list[str]) -> None:
    if names:
        print("| Work | Seconds | Set against | Seconds | Result | Target | Met |")
        print("|---|--:|---|--:|---|---|---|")
    for row in (row for name in names for row in getattr(targets, name)()):
        print(
            f"| {row.work} | {row.seconds:,.2f} | {row.baseline} | {row.baseline_seconds:,.2f} "
            f"| {row.result} | {row.target} | {'yes' if row.met else 'no'} |",
            flush=True,
        )


def _print_demo(seconds: dict[str, tuple[float, float]]) -> None:
    lines, shown = list(seconds.items()), 2 + RULES_SHOWN
    rest = [sum(times[run] for _, times in lines[shown:]) for run in (0, 1)]
    print("\n| The demo | First run, seconds | Warm, seconds |\n|---|--:|--:|")
    for name, (first, warm) in (*lines[:shown], (f"the other {len(lines[shown:])} rules", rest)):
        print(f"| {name} | {first:.1f} | {warm:.1f} |")


if __name__ == "__main__":
    main()
