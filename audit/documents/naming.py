"""The one way to name a group, a place and a time, in every document and message."""

from audit.cells import Taxonomy, cell_name, fold
from audit.documents import formats as f
from audit.stats.search.results import Description
from audit.vocabulary import eeo1_race, eeo1_sex


def who(cell: dict[str, str] | None) -> str:
    if not cell:
        return "everyone else whose groups are known"
    return cell_name(_named(group, label) for group, label in cell.items())


def _named(group: str, label: str) -> str:
    """Add the group to a label, such as Yes, M or Missing, that does not say what it answers."""
    is_sex = len(label) > 1 and eeo1_sex(label)
    is_clear = is_sex or eeo1_race(label) or fold(label) in ("gap", "no gap", "non-binary")
    return label if is_clear else f"{label} ({f.group_words(group)})"


def title(found: Description, taxonomy: Taxonomy | None = None) -> str:
    """Say who, where and when, as in "Woman, in Leeds, since Q1 2026"."""
    parts = [who(found.cell)]
    if found.unit:
        parts.append(f"in {f.unit_name(found.unit)}")
    return ", ".join(filter(None, [*parts, when(found, taxonomy)]))


def when(found: Description, taxonomy: Taxonomy | None = None) -> str:
    """Say "since Q1 2026", "until Q2 2026" or "from Q1 2026 to Q2 2026", or nothing."""
    first, last = (
        taxonomy.period_name(d) if taxonomy and d else d for d in (found.since, found.until)
    )
    if first and last:
        return f"in {first}" if first == last else f"from {first} to {last}"
    return f"since {first}" if first else f"until {last}" if last else ""
