"""What each rule of this folder reads and makes."""

from audit.analyses.intake.artifacts import CELLS, OUTCOMES, PEOPLE, TAXONOMY
from audit.analyses.interviews.artifacts import INTERVIEW_CELLS, INTERVIEW_RECORDS, INTERVIEW_THEMES
from audit.analyses.labels.artifacts import LABELS
from audit.analyses.rates.artifacts import COUNTS
from audit.engine.declarations import Rule

RULES = (
    Rule(
        "list_interviews",
        "List the sparse cells, and the people rejected in them, for interviews.",
        reads=(PEOPLE, CELLS, OUTCOMES, LABELS, COUNTS, TAXONOMY),
        settings="labelled_stage",
        makes=(INTERVIEW_CELLS, INTERVIEW_RECORDS),
        memory_mb=2000,
    ),
    Rule(
        "read_themes",
        "Read the themes of the interviews.",
        reads=(TAXONOMY,),
        settings="interviews",
        makes=(INTERVIEW_THEMES,),
        when=lambda config: config.interviews,
        requires="interviews, naming a table of themes",
    ),
)
