"""Open a release.json of any format."""

import json
from typing import Any

from audit.analyses.disclosure.release import Release, Retest, with_phrases

type Json = dict[str, Any]


def open_release(text: str | bytes) -> Release:
    stored = json.loads(text)
    if stored["format"] == 1:
        stored = _from_format_1(stored)
    if stored["format"] == 2:
        return with_phrases(Release.model_validate(_from_format_2(stored)), {})
    return Release.model_validate(stored)


def _from_format_2(old: Json) -> Json:
    """Each piece of feedback becomes one line."""
    if plan := old["accountability"]:
        line = "{source}: {said} In response: {changed}"
        plan = plan | {"feedback": [line.format(**item) for item in plan["feedback"]]}
    return old | {"format": 3, "accountability": plan}


def _from_format_1(old: Json) -> Json:
    """Keep every figure that was published. A mark of "withheld" becomes no entry, as does a
    finding that named no group or gave no figure."""
    findings = {
        place: _finding(found)
        for place, found in enumerate(old["findings"], 1)
        if found["kind"] == "named" and _rate(found["figure"])
    }
    kept = ("about", "smallest", "groups", "stages", "stage", "untabulated", "ll144")
    labels, plan = old["labels"], old["accountability"]
    return {key: old[key] for key in kept} | {
        "format": 2,
        "overlapping": [
            t["groups"][0] for t in old["tables"] if t["overlaps"] and not t["groups"][1:]
        ],
        "coverage": {"applications": _size(old["applicants"])},
        "labels": labels
        and {
            "source": "unknown",
            "blinding": "attested" if labels["blinded"] else "unknown",
            "weighted": labels["weighted"],
            "usable": labels["usable"],
        },
        "findings": list(findings.values()),
        "tables": [
            _table(table, old, metric)
            for table in old["tables"]
            for metric in table["rows"][0]["figures"]
        ],
        "accountability": plan and _accountability(plan, list(findings)),
    }


def _size(old: Json) -> Json | None:
    return {"at_least": old["at_least"], "under": old["under"]} if old["kind"] == "size" else None


def _rate(old: Json) -> Json | None:
    is_shown = old["kind"] == "rate"
    return {"people": _size(old["people"]), "percent": old["percent"]} if is_shown else None


def _table(table: Json, old: Json, metric: str) -> Json:
    stage = old["stage"]
    behind = [
        f.get("cell") for f in old["findings"] if (f["stage"], f["metric"]) == (stage, metric)
    ]
    rows = [
        {"cell": cell, "rate": rate, "verdict": "behind" if cell in behind else "cannot_tell"}
        for row in table["rows"]
        if (rate := _rate(row["figures"][metric]))
        for cell in [dict(zip(table["groups"], row["labels"], strict=True))]
    ]
    return {"stage": stage, "metric": metric, "groups": table["groups"], "rows": rows}


def _finding(old: Json) -> Json:
    compared, retest = old["comparison"] or {}, old["retest"]
    measure = {
        "metric": old["metric"],
        "rate": _rate(old["figure"]),
        "others": compared.get("figure", {}).get("percent"),
        "ratio": compared.get("ratio"),
    }
    return {key: old[key] for key in ("id", "stage", "cell")} | {
        "against": compared.get("cell"),
        "measures": [measure],
        "retest": retest and {key: (old | retest)[key] for key in Retest.model_fields},
    }


def _accountability(old: Json, places: list[int]) -> Json:
    reviews = old["fresh_reviews"] or {}
    promised = reviews.get("promise") and (
        reviews["promise"] | {"applications": _size(reviews["people"]), "rule": reviews["rule"]}
    )
    return old | {
        "actions": [_action(a, places) for a in old["actions"]],
        "fresh_reviews": promised,
    }


def _action(old: Json, places: list[int]) -> Json:
    # Format 1 has one result for all of an action's goals.
    result = old.pop("result")
    is_each = result == "met" or (len(old["goals"]) == 1 and result != "withheld")
    return old | {
        "findings": [places.index(place) + 1 for place in old["findings"] if place in places],
        "goals": [
            goal | {"result": result if is_each else None}
            for goal in old["goals"]
            if {"kind": "withheld"} not in (goal["cell"], goal["against"])
        ],
    }
