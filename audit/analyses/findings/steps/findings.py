"""Search for harm, and give every cell a verdict."""

from audit.analyses.findings.listing import findings_table, list_findings, questions_table
from audit.cells import Taxonomy
from audit.engine.job import Job
from audit.stats.counts import Counted
from audit.stats.search.engine import Search


def run(job: Job) -> None:
    taxonomy = job.model("taxonomy", Taxonomy)
    breakdown = None
    if job.has("breakdown_counts"):
        breakdown = Counted(job.table("breakdown_counts"), job.table("breakdown_repeats"))
    counts, repeats = job.table("counts"), job.table("repeats")
    search = Search(counts, taxonomy, repeats=repeats, breakdown=breakdown)
    found = list_findings(search)
    job.write_table("judged_cells", search.cells)
    job.write_table("listed_findings", findings_table(found.findings, taxonomy))
    job.write_table("questions", questions_table(found.answers, taxonomy))
    job.write_model("findings", found)
