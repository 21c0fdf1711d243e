"""Search for harm, and give every cell a verdict."""

from audit.analyses.findings.listing import findings_table, list_findings, questions_table
from audit.analyses.findings.rates_table import complete_rates
from audit.cells import Taxonomy
from audit.engine.job import Job
from audit.stats.search.engine import Search


def run(job: Job) -> None:
    taxonomy = job.model("taxonomy", Taxonomy)
    search = Search(job.table("counts"), taxonomy, repeats=job.table("repeats"))
    found = list_findings(search)
    raw, pooled = job.table("raw_rates"), job.table("pooled_rates")
    job.write_table("rates", complete_rates(raw, pooled, search.cells, taxonomy.groups, found))
    job.write_table("findings_table", findings_table(found.findings, taxonomy))
    job.write_table("questions", questions_table(found.answers, taxonomy))
    job.write_model("findings", found)
