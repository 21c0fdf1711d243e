"""Which model stands for the screener, and how well it reproduces what happened."""

from typing import Final

import pandas as pd

from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.screener.ablation.artifacts import SCREENER_AGREEMENT
from audit.analyses.screener.artifacts import ScreenerSummary
from audit.analyses.screener.model.artifacts import SCREENER_SUMMARY
from audit.documents import formats as f
from audit.documents.blocks import Block, Callout, Facts, NotMeasured, Paragraph, Section, Table
from audit.documents.contributions import Remark
from audit.documents.naming import Phrases, row_name
from audit.documents.shortlist import holds, shown_of
from audit.engine.results import Results
from audit.stats.rate_rows import records

_MOST_CELLS: Final = 4
_REMEDIES: Final = {
    "surrogate": "List every input that the screen reads, or probe the vendor’s own system.",
    "employer": "Check that this version made the decisions, and its threshold and feature types.",
    "external": "Check that this version made the decisions, and that it was sent every input.",
}
_IF_MASKED: Final = (
    " It may also respond to the personal details that were replaced. To find out, list their "
    "column in screener.unmasked and write new probes."
)


def sections(results: Results) -> list[Section | NotMeasured]:
    if not (settings := results.config.screener):
        return [
            NotMeasured(
                "Which inputs drive a disparity, and less discriminatory alternatives",
                "The config has no screener section. It takes the columns that the screen reads, "
                "and those suspected of standing in for a group. The model itself is not needed.",
            )
        ]
    summary = results.model(SCREENER_SUMMARY)
    blocks = [Paragraph(_introduction(summary)), *_caution(summary)]
    blocks.append(_facts(summary, settings.version))
    if not summary.withheld:
        blocks += _shortfalls(results.table(SCREENER_AGREEMENT), results.model(TAXONOMY))
    return [Section("The screener", blocks)]


def method(results: Results) -> list[Block]:
    if not (settings := results.config.screener):
        return []
    least = f.percent(settings.min_agreement, 0)
    text = (
        f"Nothing is concluded from a model that reproduces under {least} "
        "of decisions, overall or in the group concerned. Its errors are also compared between "
        "each group and others in the same jobs. Where they clearly amount to a fifth of the "
        "group’s gap, no input is blamed or cleared."
    )
    if settings.model == "surrogate":
        text += (
            " A surrogate must also show that an input it lacks could not account for the result. "
            "A missing input that exactly follows a listed one cannot be detected."
        )
    return [Paragraph(text, lead="Trusting the model.")]


def remarks(results: Results) -> list[Remark]:
    if not results.has(SCREENER_SUMMARY):
        return []
    if not results.model(SCREENER_SUMMARY).withheld:
        return []
    text = "No model matched the screener’s recorded decisions, so no input is blamed or cleared."
    return [Remark("untold", text)]


def _introduction(summary: ScreenerSummary) -> str:
    if summary.source == "surrogate" and summary.agreed is None:
        return "The screen’s own model was not available, and no surrogate could be fitted."
    source, tested = {
        "employer": ("The employer supplied its model", "Run on the export"),
        "external": ("The vendor’s own system scored probes", "On the original applications"),
        "surrogate": (
            "The screen’s own model was not available, so a surrogate was fitted to the recorded "
            f"{summary.target}s. It may reach the same decisions by other means",
            "On people that it was not fitted to",
        ),
    }[summary.source]
    if summary.agreed is None:
        return f"{source}."
    share = f.percent(summary.agreed / summary.rescored)
    text = f"{source}. {tested}, it reproduces {f.k_of_n(summary.agreed, summary.rescored)} "
    text += f"decisions ({share})."
    if summary.noise:
        text += (
            f" Its score for one application varies by {summary.noise:.2g} (standard deviation), "
            f"and {f.k_of_n(summary.repeats_reversed, summary.repeated)} decisions changed on "
            "merely being sent again."
        )
    elif summary.repeated:
        text += f" All {f.count(summary.repeated)} that were sent twice got the same score."
    return text + _stand_ins(summary)


def _stand_ins(summary: ScreenerSummary) -> str:
    if not (cost := summary.stand_ins) or summary.agreed is None:
        return ""
    text = (
        f" Names and other personal details had stand-ins in {f.plural(cost.sent, 'original')}, "
        f"and it reproduces {f.count(cost.agreed)} of those decisions"
    )
    if others := summary.rescored - cost.sent:
        text += f", against {f.k_of_n(summary.agreed - cost.agreed, others)} sent unchanged"
    if cost.score_moved is not None:
        text += f". Their scores are {cost.score_moved:.2g} from the recorded ones, on average"
    return f"{text}."


def _caution(summary: ScreenerSummary) -> list[Block]:
    if summary.withheld:
        advice = "" if summary.agreed is None else f" {_REMEDIES[summary.source]}"
        advice += _IF_MASKED * bool(summary.stand_ins)
        text = f"{f.capital(summary.withheld)}. Nobody was re-scored.{advice}"
        return [Callout(text, "Conclusions from this model are withheld.", "caution")]
    missed = summary.rescored - (summary.agreed or 0)
    if summary.source == "surrogate" or not missed or summary.repeats_reversed:
        return []
    text = (
        f"The model does not reproduce {f.plural(missed, 'recorded decision')}, which may be "
        "overrides, rounding or another version’s work"
        f"{', or be due to the stand-ins' * bool(summary.stand_ins)}. No scenario reverses them."
    )
    return [Callout(text, tone="caution")]


def _facts(summary: ScreenerSummary, version: str | None) -> Facts:
    sampled = summary.fitted_on is not None and summary.fitted_on < summary.decided
    fit = {
        "kappa": (summary.kappa, f.number),
        "score variance explained": (summary.score_r2, f.percent),
    }
    saved_with = f", saved with scikit-learn {summary.saved_with}" if summary.saved_with else ""
    facts = {
        "Stage and version": f"{f.stage_title(summary.stage)}; {version or 'version not supplied'}",
        "Threshold": summary.threshold,
        "Surrogate" if summary.source == "surrogate" else "Model": summary.description,
        "Fitted to": sampled and f"A random {f.k_of_n(summary.fitted_on, summary.decided)}",
        "File": summary.file and f"{summary.file}{saved_with}",
        "SHA-256": summary.sha256,
        "Fit": f.capital(
            "; ".join(f"{n} {show(v)}" for n, (v, show) in fit.items() if v is not None)
        ),
        **_inputs(summary),
    }
    return Facts([(name, value) for name, value in facts.items() if value])


def _inputs(summary: ScreenerSummary) -> dict[str, str]:
    def named(kind: str) -> str:
        return ", ".join(
            feature.name + (f" ({f.count(feature.missing)} blank)" if feature.missing else "")
            for feature in summary.features
            if feature.kind == kind
        )

    text = named("text")
    if text and summary.agreed is not None and not summary.reads_text:
        unread = "did not improve the fit" if summary.source == "surrogate" else "the model ignores"
        text += f", which {unread}"
    unknown = f.listing(
        f"{name} for {f.plural(people, 'person', 'people')}"
        for name, people in summary.unknown_values.items()
    )
    return {
        "Read as numbers": named("number"),
        "Read as categories": named("category"),
        "Text": text,
        "Unknown values": unknown and f"The model never learnt the value of {unknown}",
    }


def _shortfalls(table: pd.DataFrame, phrases: Phrases) -> list[Block]:
    short = table[(table["view"] != "") & (holds(table["poor"]) | table["is_unexplained"])]
    if short.empty:
        return []
    people_missed = -(short["unexplained"].abs() * short["applicants"])
    rows = [
        [
            row_name(row, phrases),
            f.k_of_n(row["agreed"], row["applicants"]),
            f.points(row["recorded_gap"], unit=False),
            f.estimate_in_points(row, "unexplained"),
        ]
        for row in records(short.loc[people_missed.sort_values().index], _MOST_CELLS)
    ]
    return [
        Table(
            "Groups whose record the model does not reproduce, and whose results are withheld",
            ["Group", "Decisions reproduced", "Gap (points)", "Unexplained (95% interval)"],
            rows,
            note="Gaps are in selection rate, against everyone else in the same jobs. "
            + shown_of(len(rows), len(short), "largest", "screener_agreement.csv"),
        )
    ]
