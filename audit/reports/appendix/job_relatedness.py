"""The employer's evidence that the screen measures what the job needs."""

from audit.analyses.findings.artifacts import FINDINGS
from audit.documents.blocks import Block, Callout, Facts, NotMeasured, Paragraph, Section
from audit.documents.contributions import Remark
from audit.engine.files import digest
from audit.engine.results import Results

TITLE = "Evidence of job-relatedness"


def remarks(results: Results) -> list[Remark]:
    if not results.model(FINDINGS).findings:
        return []
    if results.config.job_relatedness:
        text = "Judge the employer’s evidence of job-relatedness, which the audit did not test."
    else:
        text = (
            "Ask for evidence that each stage with a finding is job-related, as none was supplied."
        )
    return [Remark("decision", text)]


def sections(results: Results) -> list[Section | NotMeasured]:
    if not (evidence := results.config.job_relatedness):
        absent = Callout(
            "The audit holds no job analysis or validation study that ties the screen to the work. "
            "This does not show that none exists. If the employer provides one, record it under "
            "job_relatedness in the config.",
            lead="None supplied.",
            tone="caution",
        )
        return [Section(TITLE, [absent])]
    blocks: list[Block] = [
        Paragraph(
            "The employer offers the following as evidence that the screen measures what the job "
            "needs. It is recorded as supplied: none of the analyses here tests it."
        ),
        *(Callout(line) for line in evidence.summary.split("\n\n") if line.strip()),
    ]
    sources = [("Supplied by", evidence.supplied_by)] if evidence.supplied_by else []
    sources += [(path.name, f"SHA-256 {digest(path)}") for path in evidence.documents]
    if not evidence.documents:
        sources.append(("Supporting documents", "None supplied"))
    return [Section(TITLE, [*blocks, Facts(sources)])]
