"""One method a target. Each gives rows of the table."""

import shutil
import statistics
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import combinations
from multiprocessing import get_context
from pathlib import Path

import pandas as pd

from audit.cells import Taxonomy
from audit.demo.location import prepare_demo
from audit.engine.files import RECEIPT
from audit.location import ROOT
from audit.runs.plan import Plan
from audit.stats.counts import count_cells
from audit.stats.search.engine import Search
from audit.stats.search.results import Disparity
from benchmarks.speed.employers import SIZES, write_employer
from benchmarks.speed.exports import GROUPS, write_audit
from benchmarks.speed.others import install_release, time_pysubgroup
from benchmarks.speed.timing import SNAKEMAKE, Timing, time_audit, time_call, time_command


@dataclass(frozen=True)
class Row:
    work: str
    seconds: float
    baseline: str
    baseline_seconds: float
    result: str
    target: str
    met: bool


@dataclass
class Targets:
    folder: Path
    rows: int
    small: int
    large: int
    repeats: int
    clock: str

    def groups(self) -> Iterator[Row]:
        two, five, theirs = self._groups
        work = f"Five groups, 100,000 applications ({five.gigabytes:.2f} GB)"
        yield _at_most(work, self._seconds(five), "two groups", self._seconds(two), 3)
        delivered = Plan(self.folder / "five groups/audit.yaml").output / "restricted"
        size = sum(path.stat().st_size for path in delivered.rglob("*") if path.is_file()) / 1e6
        print(f"With five groups, restricted/ holds {size:.0f} MB.", file=sys.stderr)
        yield _at_most(
            "Two groups", self._seconds(two), "the last release", self._seconds(theirs), 1
        )

    def shapes(self) -> Iterator[Row]:
        two = self._seconds(self._groups[0])
        for name in list(SIZES)[2:]:
            timing = self._from_nothing(self._employer(name))
            work = f"{name[0].upper()}{name[1:]} ({timing.gigabytes:.2f} GB)"
            yield _at_most(work, self._seconds(timing), "two groups", two, 10)

    def release(self) -> Iterator[Row]:
        """Run each commit's own demo from an empty output folder, with warm caches."""
        ours, theirs = self._in_turn(partial(self._from_nothing, self._demo), self._by_the_release)
        yield _at_most(
            "The demo", self._seconds(ours), "the last release", self._seconds(theirs), 1
        )

    def search(self) -> Iterator[Row]:
        config = self._export(self.rows)
        table = pd.read_csv(config.with_name("export.csv"))
        ours = self._median(lambda: time_call(lambda: _search(table)))
        theirs = time_pysubgroup(config.with_name("export.csv"), self.repeats)[self.clock]
        work = f"Counting and searching, {self.rows:,} rows"
        yield Row(work, ours, "pysubgroup", theirs, f"{ours / theirs:.1f} times", "none", True)

    def counts(self) -> Iterator[Row]:
        work = f"CSV to counts, {self.large:,} rows, with `person` and `by`"
        yield self._against_pandas(work, self._export(self.large, "employer"), 1.1)

    def resumes(self) -> Iterator[Row]:
        work = f"CSV to counts, {self.small:,} rows with multi-line résumés"
        yield self._against_pandas(work, self._export(self.small, "resumes"), 1.5)

    def scaling(self) -> Iterator[Row]:
        self._from_nothing(self._export(self.small), "pool_cells")  # Fills the compile cache.
        small, large = (self._from_nothing(self._export(n)) for n in (self.small, self.large))
        work = f"The whole audit, {self.large:,} rows ({large.gigabytes:.2f} GB)"
        limit = 1.1 * self.large / self.small
        yield _at_most(
            work, self._seconds(large), f"{self.small:,} rows", self._seconds(small), limit
        )

    def idle(self) -> Iterator[Row]:
        time_audit(self._demo)
        version = self._median(lambda: time_command(*SNAKEMAKE, "--version", cwd=self.folder))
        ours = self._median(lambda: time_audit(self._demo))
        yield _at_most("The demo, with nothing to do", ours, "`snakemake --version`", version, 2)

    def actions(self) -> Iterator[Row]:
        full = self._seconds(self._warm_demo[0])
        with Plan(self._demo).config.actions.open("a") as file:
            file.write("# Edited.\n")
        timing = time_audit(self._demo)
        if "pool_cells" in timing.rules or "evaluate_actions" not in timing.rules:
            sys.exit(f"Editing the actions ran the wrong rules: {', '.join(timing.rules)}")
        work = "The demo, after editing its actions (no refit)"
        yield _at_most(work, self._seconds(timing), "the full run", full, 0.25)

    def demo(self) -> dict[str, tuple[float, float]]:
        """Give each rule's seconds on a first run, with empty caches, and on a warm one."""
        (first, cold), (later, warm) = self._first_demo, self._warm_demo
        slowest = sorted(cold, key=lambda rule: -cold[rule])
        return {
            "whole run, elapsed": (first.wall, later.wall),
            "whole run, CPU": (first.cpu, later.cpu),
        } | {rule: (cold[rule], warm[rule]) for rule in slowest}

    @cached_property
    def _demo(self) -> Path:
        demo = prepare_demo(ROOT)
        return shutil.copytree(demo.parent, self.folder / "config") / demo.name

    @cached_property
    def _first_demo(self) -> tuple[Timing, dict[str, float]]:
        return self._time_demo()

    @cached_property
    def _warm_demo(self) -> tuple[Timing, dict[str, float]]:
        _ = self._first_demo
        return self._time_demo()

    def _time_demo(self) -> tuple[Timing, dict[str, float]]:
        caches = self.folder / "caches"
        env = {
            "XDG_CACHE_HOME": str(caches),
            "PYTENSOR_FLAGS": f"base_compiledir={caches / 'pytensor'}",
        }
        timing = self._from_nothing(self._demo, env=env)
        ends = {n: (s.folder / RECEIPT).stat().st_mtime for n, s in Plan(self._demo).steps.items()}
        return timing, {rule: end - timing.rules[rule] for rule, end in ends.items()}

    @cached_property
    def _groups(self) -> list[Timing]:
        two, five = map(self._employer, ("two groups", "five groups"))
        ours = (partial(self._from_nothing, config) for config in (two, five))
        return self._in_turn(*ours, partial(self._by_the_release, two))

    def _in_turn(self, *runs: Callable[[], Timing]) -> list[Timing]:
        """Give each one's median run. Taking turns shares out the machine's slow spells.

        The first round only fills the caches.
        """
        rounds = [[run() for run in runs] for _ in range(self.repeats + 1)][1:]
        return [
            sorted(each, key=self._seconds)[len(each) // 2] for each in zip(*rounds, strict=True)
        ]

    def _employer(self, name: str) -> Path:
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            return pool.submit(write_employer, self.folder / name, SIZES[name]).result()

    @cached_property
    def _release(self) -> Path:
        return install_release(self.folder / "release")

    def _by_the_release(self, config: Path | None = None) -> Timing:
        """Time a config, or the release's demo, from an empty output folder."""
        command = [self._release / ".venv/bin/snakemake", "--cores", "all"]
        command += ["--configfile", config] if config else []
        output = Plan(config).output if config else self._release / "reports/demo"
        shutil.rmtree(output, ignore_errors=True)
        return time_command(*command, cwd=self._release, env={"PYTHONPATH": ""})

    def _against_pandas(self, work: str, config: Path, limit: float) -> Row:
        read = "import pandas; pandas.read_csv('export.csv', dtype=str)"
        bare = self._seconds(time_command(sys.executable, "-c", read, cwd=config.parent))
        timing = self._from_nothing(config, "count_cells")
        ours, memory = self._seconds(timing), timing.gigabytes
        return Row(
            *(work, ours, "`read_csv` as text", bare),
            f"{ours / bare:.2f} times, in {memory:.2f} GB",
            f"at most {limit:g} times, under 4 GB",
            ours <= limit * bare and memory < 4,
        )

    def _export(self, rows: int, kind: str = "plain") -> Path:
        # A command's peak memory starts at this process's own, so the export is made elsewhere.
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            return pool.submit(write_audit, self.folder / f"{kind}-{rows}", rows, kind).result()

    def _from_nothing(self, config: Path, *rules: str, env: dict[str, str] | None = None) -> Timing:
        shutil.rmtree(Plan(config).output, ignore_errors=True)
        return time_audit(config, *rules, env=env)

    def _median(self, measure: Callable[[], Timing]) -> float:
        return statistics.median(self._seconds(measure()) for _ in range(self.repeats))

    def _seconds(self, timing: Timing) -> float:
        return getattr(timing, self.clock)


def _at_most(work: str, ours: float, baseline: str, theirs: float, limit: float) -> Row:
    result, target = f"{ours / theirs:.2f} times", f"at most {limit:g} times"
    return Row(work, ours, baseline, theirs, result, target, ours <= limit * theirs)


def _search(table: pd.DataFrame) -> list[Disparity]:
    """Go from the columns of text that pysubgroup is given to the findings."""
    cells = table[list(GROUPS)].astype("category")
    outcome = table["result"].map({"Advance": "selected", "Reject": "rejected"})
    people = pd.DataFrame({"stratum": "", "people": 1}, index=table.index)
    taxonomy = Taxonomy(
        levels={group: list(cells[group].cat.categories) for group in GROUPS},
        views=[view for size in (1, 2, 3) for view in combinations(GROUPS, size)],
    )
    return Search(count_cells(people, cells, pd.DataFrame({"screen": outcome})), taxonomy).findings
