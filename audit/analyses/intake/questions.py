"""Find the labels and units that the declared questions name."""

from collections.abc import Collection, Mapping, Sequence

from audit.cells import Question, Taxonomy, fold, is_unknown
from audit.errors import AuditError, suggest


def with_questions(taxonomy: Taxonomy, questions: Sequence[Question]) -> Taxonomy:
    """Give the taxonomy the questions, spelt as the data are, and any views that they need."""
    labels = {g: [x for x in taxonomy.shown(g) if not is_unknown(x)] for g in taxonomy.groups}
    spelt: list[Question] = []
    for number, question in enumerate(questions, 1):
        key = f"questions, number {number}"
        own = Question(
            cell=_spelt(question.cell, labels, key, "groups"),
            stage=question.stage,
            where=_spelt(question.where, taxonomy.units, key, "columns under by"),
            against=_spelt(question.against or {}, labels, key, "groups") or None,
        )
        if own.against and own.cell.items() <= own.against.items():
            raise AuditError(
                f"{key}: everyone under against is in the cell too. Name other people."
            )
        if own in spelt:
            raise AuditError(f"{key} repeats number {spelt.index(own) + 1}. Keep one of them.")
        spelt.append(own)
    needed = (tuple(cell) for one in spelt for cell in (one.cell, one.against) if cell)
    views = {frozenset(view): view for view in taxonomy.views}
    views |= {frozenset(view): view for view in needed if frozenset(view) not in views}
    return taxonomy.model_copy(update={"questions": spelt, "views": list(views.values())})


def _spelt(
    given: Mapping[str, str], known: Mapping[str, Collection[str]], key: str, kind: str
) -> dict[str, str]:
    found = {}
    for column, value in given.items():
        name = _among(column, known, f'{key}: "{column}" is not among the {kind}.')
        found[name] = _among(value, known[name], f'{key}: no applicant\'s {name} is "{value}".')
    return {name: found[name] for name in known if name in found}


def _among(given: str, known: Collection[str], problem: str) -> str:
    if matches := [name for name in known if fold(name) == fold(given)]:
        return matches[0]
    choices = f" Use one of {', '.join(list(known)[:12])}, or remove the question."
    raise AuditError(problem + (suggest(given, list(known)) or (choices if known else " Add it.")))
