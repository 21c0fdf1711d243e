from audit.analyses.intake.artifacts import Scope
from audit.analyses.intake.explanations import refuse_groups_as_controls
from audit.analyses.intake.questions import with_questions
from audit.analyses.intake.taxonomy import count_left_out, map_taxonomy
from audit.engine.job import Job


def run(job: Job) -> None:
    sizes = job.table("people", ["people"])["people"]
    cells, taxonomy, recodings = map_taxonomy(
        job.table("answers"),
        sizes,
        job.config.group_rules,
        job.config.all_views,
        job.config.reference,
    )
    refuse_groups_as_controls(job.table("controls"), cells, sizes)
    job.write_table("cells", cells)
    left_out = count_left_out(job.table("left_answers"), job.config.group_rules, taxonomy)
    job.write_table("left_out", left_out)
    placed = job.model("scope", Scope).place(taxonomy)
    placed = placed.model_copy(update={"views_by_place": job.config.views_by_place})
    job.write_model("taxonomy", with_questions(placed, job.config.question_rules))
    job.write_model("recodings", recodings)
