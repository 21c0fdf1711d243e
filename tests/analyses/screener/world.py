"""Simulated applicants whose screen holds a known proxy, a decoy, a telling phrase, or nothing."""

import numpy as np
import pandas as pd
import yaml

from audit.analyses.screener.ablation import section as ablation
from audit.analyses.screener.alternatives import section as alternatives
from audit.analyses.screener.inventory import section as inventory
from audit.analyses.screener.model import section as screener
from audit.analyses.screener.swaps import section as swaps
from audit.analyses.screener.text import section as text
from audit.documents.blocks import Section
from tests.support import run_steps

EVERY_RULE = ("compare_ablation", "proxy_inventory", "alternatives")
WITH_TEXT = (*EVERY_RULE, "mask_terms")
SCORED = {"score": "Score", "at_least": 0.5}
DECIDED = {"column": "Result", "passed": ["Advance"], "failed": ["Reject"]}
LABELLED = {"stage": "screen", "column": "Met", "qualified": ["Yes"], "unqualified": ["No"]}
_TOPICS = {
    "ablation": ablation,
    "proxy_inventory": inventory,
    "masking_summary": text,
    "alternatives": alternatives,
    "swaps": swaps,
}
_FILLER = ("python", "ledger", "welding", "forecasts", "cabling", "payroll", "audits", "logistics")


def simulate(size=1600, by_area=0.0, by_phrase=0.0, linked=True, seed=0):
    """Skill is the same in both groups. If `linked`, the area, club and phrase go with group B.

    Only the area and the phrase can count in the score, by the amounts given. The club is a decoy.
    """
    random = np.random.default_rng(seed)
    in_b = random.random(size) < 0.35

    def marker(among_b, among_a):
        return random.random(size) < np.where(in_b & linked, among_b, among_a)

    skill, area, phrase = random.normal(size=size), marker(0.85, 0.15), marker(0.8, 0.1)
    score = 0.55 + 0.1 * skill - by_area * area - by_phrase * phrase
    score = (score + random.normal(0, 0.005, size)).round(3)
    words = [" ".join(random.choice(_FILLER, 4)) for _ in range(size)]
    return pd.DataFrame(
        {
            "Id": [f"P{number:05d}" for number in range(size)],
            "Group": np.where(in_b, "B", "A"),
            "Skill": skill.round(3),
            "Area": np.where(area, "021", random.choice(["100", "606"], size)),
            "Club": np.where(marker(0.8, 0.2), "North", "South"),
            "Resume": np.char.add(words, np.where(phrase, ". Netball captain.", ".")),
            "Score": score,
            "Result": np.where(score >= 0.5, "Advance", "Reject"),
            "Met": np.where(skill + random.normal(0, 0.3, size) > -0.2, "Yes", "No"),
        }
    )


def write_audit(
    folder, people, stage=SCORED, labels=LABELLED, top=None, without_id=False, **screener_keys
):
    folder.mkdir(exist_ok=True)
    people.to_csv(folder / "export.csv", index=False)
    config = {
        "name": "Test",
        "applicants": "export.csv",
        **({} if without_id else {"id": "Id"}),
        "groups": {"race": "Group"},
        "stages": {"screen": stage},
        **({"qualification": labels} if labels else {}),
        "screener": {
            "stage": "screen",
            "features": ["Skill", "Area", "Club"],
            "proxies": {"postal": ["Area"], "club": ["Club"]},
            **screener_keys,
        },
        **(top or {}),
    }
    (folder / "audit.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
    return folder / "audit.yaml"


def audit(folder, people, rules=("compare_ablation",), **settings):
    return run_steps(write_audit(folder, people, **settings), *rules)


def summary_of(results):
    return results.model("screener_summary")


def cell(results, label="B", table="ablation"):
    """Give one group's rows, by scenario. No label gives everyone's."""
    rows = results.table(table)
    return rows[rows["race"] == label if label else rows["view"] == ""].set_index("scenario")


def appendix_words(results):
    """Give all that the appendix's checks and methods say about the screener, less its drawings."""
    topics = [screener]
    topics += [topic for name, topic in _TOPICS.items() if results.has(name)]
    parts = [p for topic in topics for p in (*topic.sections(results), *topic.method(results))]
    blocks = [b for part in parts for b in (part.blocks if isinstance(part, Section) else [part])]
    return " ".join(str(getattr(block, "alt", block)) for block in blocks)
