"""Search for harm, and give every cell a verdict."""

from audit.analyses.findings.listing import findings_table, list_findings, questions_table
from audit.cells import Taxonomy
from audit.engine.job import Job
from audit.stats.search.engine import Search


def run(job: Job) -> None:
    taxonomy = job.model("taxonomy", Taxonomy)
    search = Search(job.table("counts"), taxonomy, repeats=job.table("repeats"))
    found = list_findings(search)
    job.write_table("judged_cells", search.cells)
    job.write_table("listed_findings", findings_table(found.findings, taxonomy))
    job.write_table("questions", questions_table(found.answers, taxonomy))
    job.write_model("findings", found)
