"""The few lines that end a successful run."""

from audit.runs.plan import Plan


def summarise(plan: Plan) -> str:
    return f"Results are in {plan.output}"
