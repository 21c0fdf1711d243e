"""Join each unit's comparisons, pooled ratios and verdicts, and take each finding apart."""

from audit.analyses.findings.artifacts import Findings
from audit.analyses.units.artifacts import PERIOD
from audit.analyses.units.breakdown import break_down
from audit.analyses.units.tables import UNITS
from audit.analyses.units.verdicts import judge
from audit.cells import Taxonomy
from audit.engine.job import Job
from audit.stats.within.ledger import Ledger


def run(job: Job) -> None:
    taxonomy, found = job.model("taxonomy", Taxonomy), job.model("findings", Findings)
    findings = found.findings
    rows = job.table("place_gaps").join(job.table("pooled_places"))
    rows = rows[rows[PERIOD].isna()]
    rows = rows.join(judge(rows, taxonomy, findings, found.label_doubts))
    keys, figures = UNITS.fixed_names[:3], UNITS.fixed_names[3:]
    job.write_table("units", rows[[*taxonomy.unit_names, *keys, *taxonomy.groups, *figures]])
    ledger = Ledger(job.table("counts"), taxonomy, job.table("repeats"))
    job.write_table("finding_places", break_down(ledger, findings))
