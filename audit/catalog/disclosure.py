"""The one step that crosses into public, and the steps that read nothing but its release."""

from audit.catalog.base import Artifact, Step, Zone
from audit.catalog.rendering import RENDERING_LIBRARIES

STEPS = (
    Step(
        "disclose",
        reads=(
            *("counts", "taxonomy", "findings", "label_summary", "ablation", "screener_summary"),
            *("action_status", "re_review_totals", "ll144_summary", "ll144_categories"),
            "earlier_releases",
        ),
        settings=(
            *("name", "simulated", "date", "auditor", "employer", "paper", "disclosure"),
            *("group_rules", "labelled_stage", "ll144"),
        ),
        makes=(
            Artifact("release.json", Zone.PUBLIC, delivered=True),
            Artifact("disclosure_check.json", Zone.RESTRICTED),
            Artifact("disclosure_bounds.parquet", Zone.RESTRICTED, delivered=True),
        ),
    ),
    Step(
        "render_brief",
        reads=("release",),
        libraries=RENDERING_LIBRARIES,
        makes=(
            Artifact("brief.html", Zone.PUBLIC, delivered=True),
            Artifact("brief.pdf", Zone.PUBLIC, delivered=True),
        ),
    ),
    Step(
        "render_public_ll144",
        reads=("release",),
        libraries=RENDERING_LIBRARIES,
        makes=(
            Artifact("ll144.html", Zone.PUBLIC, delivered=True),
            Artifact("ll144.pdf", Zone.PUBLIC, delivered=True),
        ),
        when=lambda config: config.ll144_published,
        requires="publish: true in the ll144 section",
    ),
)
