"""Write the cases on which reviewers differ as a blinded sheet for rulings."""

import pandas as pd

from audit.analyses.labels.artifacts import DISAGREEMENTS_XLSX, VERDICTS
from audit.analyses.labels.review_files import returned_text
from audit.analyses.labels.reviews import TOKEN
from audit.analyses.labels.rubric import read_rubric
from audit.analyses.labels.sheets import CHOICES, write_sheet
from audit.engine.job import Job

_INSTRUCTION = (
    "Save a copy outside the output folder, which each run replaces. Rule on each case there, "
    "and name the copy in qualification.adjudications."
)


def run(job: Job) -> None:
    config, cases = job.config, job.table(VERDICTS)
    split = cases[(cases["yes"] > 0) & (cases["no"] > 0)].set_index("id")
    # Rulings already made are carried over, so that the newest copy is the only one needed.
    ruling = split["label"].map(CHOICES).astype("str").fillna("").sort_values(kind="stable")

    seen = returned_text(config, config.packet_columns)
    header, content = TOKEN if len(seen) else "id", seen.reindex(ruling.index)
    front = pd.DataFrame({header: ruling.index, "Ruling": ruling})
    rubric = read_rubric(config.rubric_file) if config.rubric_file else None
    with job.writing(DISAGREEMENTS_XLSX) as path:
        sheet = pd.concat([front, content], axis=1)
        write_sheet(path, sheet, "Ruling", _INSTRUCTION, rubric, copy_first=True)
