"""Notice when the ids in a packet's key have come to belong to other applications."""

import re
from collections.abc import Callable
from typing import Final

import pandas as pd

from audit.analyses.labels.key import PacketKey, content_digest
from audit.errors import AuditError

# A few people's answers may have been corrected since the draw.
_MOST_MOVED: Final = 0.1
_MASKED_IN_FORMAT_1: Final = re.compile(
    r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
    r"|(?:https?://|www\.|(?:linkedin|github)\.com/)\S+"
    r"|(?<!\d)(?:\+?1[ .-]?)?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}(?!\d)"
    r"|\+\d(?:[ .()-]{0,2}\d){8,14}",
    re.IGNORECASE,
)
_CAUSE: Final = (
    "If ids are row numbers, sorting the export or exporting it again gives them to other "
    "applications. Audit the export that the packet was drawn from"
)


def refuse_other_applications(
    key: PacketKey,
    reviewed: pd.Series,
    shown: pd.DataFrame,
    cells: pd.DataFrame,
    returned_text: Callable[[], pd.DataFrame],
) -> None:
    """Compare what reviewers saw with the export. `reviewed` maps tokens to ids, which index
    `shown` and `cells`. Where the key has no digests, the returned sheets stand in for them.
    """
    now = shown.loc[reviewed].filter(items=key.shown).set_axis(reviewed.index)
    then = pd.DataFrame.from_dict(key.contents, orient="index", columns=key.shown)
    if len(now.columns) and len(older := reviewed.index.difference(then.index)):
        now.loc[older] = _as_format_1_showed(now.loc[older], reviewed[older])
        seen = returned_text()
        then = pd.concat([then, seen[seen.index.isin(older)].map(content_digest)])
    then = then.reindex(index=now.index, columns=now.columns)
    if then.isna().all(axis=None):
        _refuse_mixed_batches(key, cells)
    changed = then.notna() & (now.map(content_digest) != then)
    if len(tokens := changed.index[changed.any(axis=1)].sort_values()):
        raise AuditError(
            f"qualification.key: {len(tokens):,} of {len(reviewed):,} reviewed applications are "
            f'not what the reviewers saw (first: id "{reviewed[tokens[0]]}", token {tokens[0]}, '
            f'column "{changed.loc[tokens[0]].idxmax()}"). {_CAUSE}. If only a few were edited, '
            "you can clear their verdicts instead."
        )


def _as_format_1_showed(shown: pd.DataFrame, ids: pd.Series) -> pd.DataFrame:
    """Its sheets are compared with the export, so this must stay as it is when masking changes."""

    def mask(text: object, applicant: str) -> str:
        masked = _MASKED_IN_FORMAT_1.sub("[removed]", text) if isinstance(text, str) else ""
        if len(applicant) > 4:
            masked = re.sub(rf"(?<!\w){re.escape(applicant)}(?!\w)", "[removed]", masked)
        return masked

    return pd.DataFrame({c: list(map(mask, shown[c], ids)) for c in shown}, index=shown.index)


def _refuse_mixed_batches(key: PacketKey, cells: pd.DataFrame) -> None:
    """With no text to compare, those drawn from one cell should still share some group's label."""
    drawn = cells.assign(_batch=pd.Series(key.batches, key.ids)).dropna(subset="_batch")
    staying = [
        drawn.groupby(["_batch", group], observed=True).size().groupby("_batch").max().sum()
        for group in cells.columns
    ]
    if len(set(key.batches)) > 1 and max(staying) < (1 - _MOST_MOVED) * len(drawn):
        raise AuditError(
            "qualification.key: applications that were drawn from one cell are now in different "
            f"groups. {_CAUSE}. If you changed the groups, list the sheets' columns in "
            "qualification.packet.show, so that they can be compared instead."
        )
