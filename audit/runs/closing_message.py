"""The last words of a run: what it found and where, or what stopped it."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Final

from audit.analyses.actions.artifacts import ACTION_STATUS
from audit.analyses.disclosure.section import to_know
from audit.analyses.findings.artifacts import FINDINGS
from audit.analyses.findings.sentences import headlines
from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.labels.artifacts import (
    LABEL_SUMMARY,
    REVIEW_SUMMARY,
)
from audit.engine.files import RECEIPT, digest
from audit.engine.problems import LOG, PROBLEM, is_full, no_space
from audit.engine.results import Results
from audit.errors import suggest
from audit.reports.gathering import ANALYSIS_SECTIONS
from audit.reports.opening import said_on
from audit.runs.job_files import job_file
from audit.runs.plan import Plan
from audit.runs.rules import RULES

STOPPED: Final = "The run was stopped. Run it again to carry on from the rules that had finished."
_LOG_LINES: Final = 40


def published(plan: Plan) -> str:
    places = {
        "Public brief": "public/brief.html",
        "Restricted memo": "restricted/memo.html",
        "Restricted appendix": "restricted/appendix.html",
        "Restricted tables": "restricted/tables",
    }
    paths = [
        f"{title + ':':21}{_shown(plan.output / place)}"
        for title, place in places.items()
        if (plan.output / place).exists()
    ]
    results = Results(plan.config, plan.paths)
    found = _answer(results)
    of_the_export = results.model(ANALYSIS_SECTIONS).of_the_export
    notes = [*of_the_export, *_to_attend_to(results), *_log(plan, "publish").splitlines()]
    return "\n\n".join("\n".join(lines) for lines in (found, notes, paths) if lines)


def not_published(plan: Plan, targets: Iterable[str]) -> str:
    lines = [
        f"The result of {name} is in {_shown(plan.steps[name].folder)}"
        for name in sorted(targets)
        if name in plan.steps
    ]
    return "\n".join([*lines, "The reports were not refreshed. Run with no rule's name for that."])


def no_such_rule(name: str) -> str:
    advice = suggest(name, [*RULES, "publish"]) or " --list-rules lists them."
    return f'There is no rule "{name}".{advice}'


def failed(plan: Plan, snakemake_errors: Sequence[str]) -> str:
    """Explain a failure. What the auditor can mend comes last."""
    crashes, problems = [], []
    for name in (*plan.steps, "publish"):
        order = job_file(plan, name)
        if (problem := order.with_suffix(PROBLEM)).exists() and problem.stat().st_size:
            problems.append(problem.read_text(encoding="utf-8"))
        elif order.with_suffix(LOG).exists() and not is_done(plan, name):
            crashes.append(_crash(plan, name))
    if not problems and is_full(plan.work):
        return no_space(plan.output)
    if not problems and (changed := _changed_inputs(plan)):
        return f"{changed[0].name} changed during the run. Run the audit again."
    return "\n\n".join([*crashes, *dict.fromkeys(problems)] or snakemake_errors)


def _answer(results: Results) -> list[str]:
    if not results.config.has_only_swaps:
        return headlines(results.model(FINDINGS), results.model(TAXONOMY))
    said = said_on("answer", results.model(ANALYSIS_SECTIONS).remarks)
    return [*said, "No demographics were read, so no group of real applicants was compared."]


def _to_attend_to(results: Results) -> Iterator[str]:
    if results.has(LABEL_SUMMARY):
        labels = results.model(LABEL_SUMMARY)
        if labels.withheld:
            yield labels.withheld
        if labels.unmatched:
            yield f"Reviewed ids that match no audited applicant: {labels.unmatched:,}."
    if results.has(REVIEW_SUMMARY) and (unresolved := results.model(REVIEW_SUMMARY).unresolved):
        yield f"Unruled disagreements: {unresolved:,} (restricted/records/disagreements.xlsx)."
    if unanswered := results.model(ACTION_STATUS).unanswered:
        yield f"Findings with no action: {len(unanswered):,} (restricted/actions_draft.yaml)."
    yield from to_know(results)


def _crash(plan: Plan, name: str) -> str:
    log = _log(plan, name)
    cause = (
        "met an error that hiring-audit does not expect. Please report it, after checking the "
        "lines above for applicants' data"
        if "Traceback (most recent call last)" in log
        else "was killed, perhaps for want of memory or, on a cluster, of time. Run it again"
    )
    place = _shown(job_file(plan, name).with_suffix(LOG))
    return "\n".join([*log.splitlines()[-_LOG_LINES:], f"The rule {name} {cause}. Log: {place}"])


def is_done(plan: Plan, name: str) -> bool:
    if name == "publish":
        return not job_file(plan, name).exists()
    return (plan.steps[name].folder / RECEIPT).exists()


def _changed_inputs(plan: Plan) -> list[Path]:
    """A cluster's jobs plan for themselves, so an edit makes them fail before their step starts."""
    changed = [p for p, was in plan.file_digests.items() if not p.exists() or digest(p) != was]
    config = plan.config_file
    return changed if config.exists() and config.read_bytes() == plan.config_text else [config]


def _log(plan: Plan, name: str) -> str:
    log = job_file(plan, name).with_suffix(LOG)
    return log.read_text(encoding="utf-8", errors="replace").strip() if log.exists() else ""


def _shown(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
