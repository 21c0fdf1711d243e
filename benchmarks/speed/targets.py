"""One method a target. Each gives a row of the table."""

import shutil
import statistics
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from multiprocessing import get_context
from pathlib import Path

import pandas as pd
from fairlearn.metrics import MetricFrame, false_negative_rate, selection_rate

from audit.cells import Taxonomy
from audit.demo.location import prepare_demo
from audit.engine.files import RECEIPT
from audit.location import ROOT
from audit.runs.plan import Plan
from audit.stats.counts import count_cells
from audit.stats.rates import estimate_rates
from benchmarks.speed.exports import GROUPS, simulate, write_audit
from benchmarks.speed.release import FIRST_RELEASE, drop_last_row, install_release
from benchmarks.speed.timing import SNAKEMAKE, Timing, time_audit, time_call, time_command

FAIRLEARN_DRAWS = 1000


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
    draws: int
    repeats: int
    clock: str

    def rates(self) -> Row:
        table = simulate(self.rows)
        ours = self._median(lambda: time_call(lambda: _rates(table)))
        return self._against_fairlearn(f"Rates with intervals, {self.rows:,} rows", ours, 500)

    def audit(self) -> Row:
        config = self._export(self.rows)
        self._from_nothing(config)  # Fills the compile cache.
        ours = self._seconds(self._from_nothing(config))
        return self._against_fairlearn(f"The whole audit, {self.rows:,} rows", ours, 60)

    def rerun(self) -> Row:
        """Run the first release's demo with each commit, after the same edits to its export."""
        release = install_release(self.folder / "release")
        old = (release / ".venv/bin/snakemake", "--cores", "all")
        time_command(*old, cwd=release, env={"PYTHONPATH": ""})
        config = shutil.copytree(release / "config", self.folder / "ours/config") / "demo.yaml"
        caches = {"XDG_CACHE_HOME": str(self.folder / "ours/caches")}
        time_audit(config, env=caches)
        compiled = _files_in(self.folder / "ours/caches")
        theirs, ours = [], []
        for _ in range(self.repeats):
            for folder in (release / "config", config.parent):
                drop_last_row(folder / "demo/applicants.csv")
            theirs.append(self._seconds(time_command(*old, cwd=release, env={"PYTHONPATH": ""})))
            ours.append(self._seconds(time_audit(config, env=caches)))
        if _files_in(self.folder / "ours/caches") != compiled:
            sys.exit("A re-run compiled something again.")
        work = "The first release's demo, after an edit to its export"
        baseline = f"commit {FIRST_RELEASE}"
        return _at_most(work, statistics.median(ours), baseline, statistics.median(theirs), 0.5)

    def counts(self) -> Row:
        work = f"CSV to counts, {self.large:,} rows, with `person` and `by`"
        return self._against_pandas(work, self._export(self.large, "employer"), 1.3)

    def resumes(self) -> Row:
        work = f"CSV to counts, {self.small:,} rows with multi-line résumés"
        return self._against_pandas(work, self._export(self.small, "resumes"), 1.5)

    def scaling(self) -> Row:
        self._from_nothing(self._export(self.small), "pool_cells")  # Fills the compile cache.
        small, large = (self._from_nothing(self._export(n)) for n in (self.small, self.large))
        work = f"The whole audit, {self.large:,} rows ({large.gigabytes:.2f} GB)"
        limit = 1.1 * self.large / self.small
        return _at_most(
            work, self._seconds(large), f"{self.small:,} rows", self._seconds(small), limit
        )

    def idle(self) -> Row:
        time_audit(self._demo)
        version = self._median(lambda: time_command(*SNAKEMAKE, "--version", cwd=self.folder))
        ours = self._median(lambda: time_audit(self._demo))
        return _at_most("The demo, with nothing to do", ours, "`snakemake --version`", version, 2)

    def actions(self) -> Row:
        full = self._seconds(self._warm_demo[0])
        with Plan(self._demo).config.actions.open("a") as file:
            file.write("# Edited.\n")
        timing = time_audit(self._demo)
        if "pool_cells" in timing.rules or "evaluate_actions" not in timing.rules:
            sys.exit(f"Editing the actions ran the wrong rules: {', '.join(timing.rules)}")
        work = "The demo, after editing its actions (no refit)"
        return _at_most(work, self._seconds(timing), "the full run", full, 0.25)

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
    def _fairlearn(self) -> float:
        """Time the point estimates and a few draws, and scale the draws up."""
        table = simulate(self.rows)
        given = {
            "metrics": {"selection": selection_rate, "false_negative": false_negative_rate},
            "y_true": (table["qualified"] == "Yes").astype(int),
            "y_pred": (table["result"] == "Advance").astype(int),
            "sensitive_features": table[list(GROUPS)],
        }
        drawn = {"n_boot": self.draws, "ci_quantiles": [0.025, 0.975], "random_state": 1}
        point = self._seconds(time_call(lambda: MetricFrame(**given)))
        both = self._seconds(time_call(lambda: MetricFrame(**given, **drawn)))
        return point + (both - point) * FAIRLEARN_DRAWS / self.draws

    def _against_fairlearn(self, work: str, ours: float, least: int) -> Row:
        baseline = f"Fairlearn, {FAIRLEARN_DRAWS:,} draws (scaled from {self.draws})"
        ratio = self._fairlearn / ours
        return Row(
            *(work, ours, baseline, self._fairlearn),
            *(f"{ratio:,.0f} times faster", f"{least} times faster", ratio >= least),
        )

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


def _files_in(folder: Path) -> dict[Path, int]:
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


def _rates(table: pd.DataFrame) -> pd.DataFrame:
    """Go from the columns of text that Fairlearn is given to every default view's rates."""
    cells = table[list(GROUPS)].astype("category")
    outcome = table["result"].map({"Advance": "selected", "Reject": "rejected"})
    label = table["qualified"].map({"Yes": "qualified", "No": "unqualified"})
    counts = count_cells(
        pd.DataFrame({"stratum": "", "people": 1}, index=table.index),
        cells,
        pd.DataFrame({"screen": outcome}),
        pd.DataFrame({"label": label, "weight": 1.0}),
        "screen",
    )
    taxonomy = Taxonomy(
        levels={group: list(cells[group].cat.categories) for group in GROUPS},
        views=[*((group,) for group in GROUPS), GROUPS[:2], GROUPS],
    )
    return estimate_rates(counts, taxonomy, "screen")
