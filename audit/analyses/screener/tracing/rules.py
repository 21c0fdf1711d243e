"""What each rule of this folder reads and makes."""

from audit.analyses.findings.artifacts import FINDINGS
from audit.analyses.intake.artifacts import CELLS, PEOPLE, TAXONOMY
from audit.analyses.labels.artifacts import LABELS
from audit.analyses.screener.ablation.artifacts import RESCORED
from audit.analyses.screener.alternatives.artifacts import ALTERNATIVES, CANDIDATE_DECISIONS
from audit.analyses.screener.model.artifacts import SCREENED, SCREENER_INPUTS, SCREENER_SUMMARY
from audit.analyses.screener.text.artifacts import MASKED_CHANGES
from audit.analyses.screener.tracing.artifacts import SCREENER_TRACES
from audit.engine.declarations import Rule

RULES = (
    Rule(
        "trace_screener",
        "Say which inputs drive each finding, and which other screen would narrow it.",
        reads=(
            FINDINGS,
            PEOPLE,
            CELLS,
            LABELS,
            TAXONOMY,
            SCREENED,
            SCREENER_INPUTS,
            SCREENER_SUMMARY,
            RESCORED,
            MASKED_CHANGES,
            ALTERNATIVES,
            CANDIDATE_DECISIONS,
        ),
        settings="screener screener_has_labels group_facts",
        makes=(SCREENER_TRACES,),
        when=lambda config: config.screener,
        requires="a screener section",
        memory_mb=2000,
    ),
)
