from audit.analyses.intake.artifacts import (
    ANSWERS,
    CELLS,
    CONTROLS,
    LEFT_ANSWERS,
    LEFT_OUT,
    PEOPLE,
    RECODINGS,
    SCOPE,
    TAXONOMY,
)
from audit.analyses.intake.explanations import refuse_groups_as_controls
from audit.analyses.intake.questions import with_questions
from audit.analyses.intake.taxonomy import count_left_out, map_taxonomy
from audit.engine.job import Job


def run(job: Job) -> None:
    sizes = job.table(PEOPLE, ["people"])["people"]
    cells, taxonomy, recodings = map_taxonomy(
        job.table(ANSWERS),
        sizes,
        job.config.group_rules,
        job.config.all_views,
        job.config.reference,
    )
    refuse_groups_as_controls(job.table(CONTROLS), cells, sizes)
    job.write_table(CELLS, cells)
    left_out = count_left_out(job.table(LEFT_ANSWERS), job.config.group_rules, taxonomy)
    job.write_table(LEFT_OUT, left_out)
    placed = job.model(SCOPE).place(taxonomy)
    placed = placed.model_copy(update={"views_by_place": job.config.views_by_place})
    job.write_model(TAXONOMY, with_questions(placed, job.config.question_rules))
    job.write_model(RECODINGS, recodings)
