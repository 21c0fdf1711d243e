"""What the statutory tables call their measures, categories and gaps."""

from typing import Final

from audit.analyses.ll144.artifacts import Ll144Result, Ll144Row, Ll144Table
from audit.cells import cell_name
from audit.documents.formats import count, plural, ratio

_ANSWERS: Final = {"sex": "sex", "race": "race or ethnicity", "intersectional": "either answer"}


def category_name(row: Ll144Row) -> str:
    return cell_name(label for label in (row.race, row.sex) if label)


def rate_title(result: Ll144Result) -> str:
    """The rule calls the share that is put in a class a selection rate too."""
    return "Scoring rate" if result.measure == "scoring" else "Selection rate"


def result_title(result: Ll144Result) -> str:
    return f"Class “{result.tier}”" if result.tier else f"{rate_title(result)}s"


def counted_title(result: Ll144Result) -> str:
    if result.measure == "scoring":
        return f"{'Below' if result.median and result.median.lower_is_better else 'Above'} median"
    return "In this class" if result.tier else "Selected"


def impact(row: Ll144Row) -> str:
    return "Excluded" if row.excluded else ratio(row.impact_ratio)


def left_out(table: Ll144Table) -> str:
    return (
        f"{plural(table.unknown, 'application')}{made_by(table.unknown_people)} with "
        f"{_ANSWERS[table.name]} unknown, and {count(table.outside)}"
        f"{made_by(table.outside_people)} whose answer is outside the categories"
    )


def made_by(people: int | None) -> str:
    return f" (from {count(people)} {'person' if people == 1 else 'people'})" if people else ""
