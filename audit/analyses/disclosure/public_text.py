"""Stop before publishing words of the auditor's that point to an applicant.

What a sentence means is not judged. Only text that was written for the public is printed, and it
is checked for what the records can prove: ids, names, contact details and rare labels.
"""

import re
import unicodedata
from calendar import month_name
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Final

import pandas as pd

from audit.analyses.actions.artifacts import ActionStatus
from audit.cells import fold
from audit.config.model import AuditConfig
from audit.errors import AuditError
from audit.vocabulary import COMBINED_BY, is_standard

_ACTIONS: Final = "the actions file"
# These say how to reach the auditor or the employer.
_OWN_CONTACTS: Final = ("advocacy.contact", "the config, auditor", "the config, employer")
_CONTACT: Final = re.compile(
    r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+|linkedin\.com/in/[\w-]+"
    r"|(?<![\w$£€.,-])(?:\+?\(?\d(?:[ ().–-]{0,2}\d){8,14}|\d{3}[.-]\d{4}(?<!00))(?![\w-])"
    r"|\b\d{1,5}(?: [A-Z][\w.]{0,20}){1,3} "
    r"(?:Street|St|Avenue|Ave|Road|Rd|Boulevard|Blvd|Lane|Ln|Drive|Dr|Court|Ct|Way|Place)\b"
)
_DATE_OR_AMOUNT: Final = re.compile(
    r"\b(19|20)\d\d(-\d\d-\d\d| ?[–-] ?(19|20)\d\d)\b|\b\d\d?[./-]\d\d?[./-](19|20)\d\d\b"
    r"|[$£€] ?[\d,.]+"
)
_NUMBERED: Final = re.compile(
    r"(?:\b(?:applicant|candidate|application|id|no|number)s?\W+|#)(\d+(?:(?:,|,? and|,? or) \d+)*)"
)
_AMOUNT_OR_PERIOD: Final = re.compile(r"\d{,4}|[qh][1-4]|[^\W\d]{1,3}")
_FINDING_ID: Final = re.compile(r"\bf-[0-9a-f]{8}\b")
_MARKS: Final = "[\u0300-\u036f'’]"
_TITLES: Final = ("mr", "mrs", "ms", "miss", "mx", "dr")
# One word that so many different names hold points to nobody. A whole name always does.
_COMMON: Final = 50
_MOST_QUOTED: Final = 200


def public_texts(config: AuditConfig, status: ActionStatus) -> dict[str, str]:
    """Give the auditor's words that leave their hands, by where they were typed."""
    settings = {key: getattr(config, key) for key in ("name", "auditor", "employer")}
    settings["stages"] = "; ".join(config.stage_names)
    for name, group in config.group_rules.items() if config.disclosure.brief else ():
        settings[f"groups.{name}.called"] = "; ".join(group.called.values())
    if (ll144 := config.ll144) and (ll144.publish or ll144.employers):
        stated = ll144.model_dump(
            include={"tool", "data_source", "justification"}, exclude_defaults=True
        )
        stated |= {f"test_data.{key}": text for key, text in ll144.test_data or ()}
        stated["classes"] = "; ".join(ll144.classes)
        settings |= {f"ll144.{key}": text for key, text in stated.items()}
        settings |= {f"only.{column}": "; ".join(kept) for column, kept in config.only.items()}
    typed = {f"the config, {key}": text for key, text in settings.items()}
    if config.disclosure.brief:
        plan = {
            "re_review.owner": status.re_review and status.re_review.owner,
            "advocacy.task": status.advocacy_task * status.is_task_typed,
            "advocacy.contact": status.advocacy_contact,
        }
        for action in status.actions:
            plan[f"action {action.number}, public"] = action.public
            plan[f"action {action.number}, owner"] = action.owner
        plan |= {f"feedback {n}, public": one.public for n, one in enumerate(status.feedback, 1)}
        typed |= {f"{_ACTIONS}, {key}": text for key, text in plan.items()}
    return {place: text for place, text in typed.items() if text}


def labels_named(texts: Collection[str], labels: Collection[str]) -> list[str]:
    """List the labels that some text names, whole or by a part such as "Pacific Islander"."""
    words = f" {' | '.join(map(_plain, texts))} "
    return [
        label
        for label in labels
        for parts in [re.split(r" or (?:other )?", _plain(label.split("(")[0]))]
        if any(part[3:] and re.search(rf" {re.escape(part)}s? ", words) for part in parts)
    ]


@dataclass(frozen=True)
class TextCheck:
    ids: pd.DataFrame
    names: pd.DataFrame
    """The export's columns of names and contact details."""

    rare: Collection[str]
    known: Collection[str]
    """The other labels, which may hold a rare one or a name, as American Indian holds Indian."""

    publishable: Collection[str] = ()
    breakdown: Collection[str] = ()
    """The values of the breakdown columns, such as recruiters' names."""

    def refuse_leaks(self, typed: Mapping[str, str]) -> None:
        texts = {place: self._unlisted(text) for place, text in typed.items()}
        ids, names = self._ids_among(texts.values()), self._names_among(texts.values())
        lines = []
        for place, text in texts.items():
            problems = [
                *(f"an applicant's id ({one})" for one in sorted(_id_like(text) & ids)),
                *(f"contact details ({one})" for one in self._contacts(text, place)),
                *(f"an applicant's name ({one})" for one in self._named(text, names)),
                *(
                    f"an answer that could identify those who gave it ({one})"
                    for one in self._rare(text)
                ),
                *(f"a value of a breakdown column ({one})" for one in self._broken_down(text)),
                *(
                    f"a finding's id ({one.capitalize()})"
                    for one in _FINDING_ID.findall(fold(text))
                ),
            ]
            quoted = typed[place][:_MOST_QUOTED] + "…" * bool(typed[place][_MOST_QUOTED:])
            lines += [f'In {place}, "{quoted}" holds {problem}.' for problem in problems[:1]]
        if lines:
            raise AuditError(
                "Nothing can be published, as text for the public could expose someone.",
                *lines,
                "Take those words out. If they point to nobody, list them in the config "
                "under disclosure.publishable.",
            )

    def _unlisted(self, text: str) -> str:
        """Blank what is listed, but not where it is only a part of an address or a rare label."""
        text = " ".join(unicodedata.normalize("NFKC", text).split())
        held = [_plain(label) for label in self._rare(text)]
        for listed in sorted(filter(None, self.publishable), key=len, reverse=True):
            if not any(_plain(listed) in label != _plain(listed) for label in held):
                text = re.sub(rf"(?i)(?<![\w@.-]){re.escape(listed)}s?(?![@-]|\.?\w)", "|", text)
        return text

    def _ids_among(self, texts: Collection[str]) -> set[str]:
        """People write "candidate 50042" or "c50042" for C-50042."""
        sought = set[str]().union(*map(_id_like, texts))
        cuts = [r"^\D+", r"[-_ ]"] * any(word[-1].isdigit() for word in sought)
        found: set[str] = set()
        for column in self.ids:
            ids = self.ids[column].astype("str").str.lower()
            for cut in [None, *cuts]:
                spelt = ids.str.replace(cut, "", regex=True) if cut else ids
                found.update(spelt[spelt.isin(sought)])
        return found

    def _contacts(self, text: str, place: str) -> Iterator[str]:
        for contact in _CONTACT.findall(_DATE_OR_AMOUNT.sub("|", text)):
            key = re.sub(r"[^a-z0-9]", "", contact.lower())
            key = key[-10:] if key.isdecimal() else key
            columns = (table[n].astype("str") for table in (self.ids, self.names) for n in table)
            if not place.endswith(_OWN_CONTACTS) or any(
                column.str.lower().str.replace(r"[^a-z0-9]", "", regex=True).str.endswith(key).any()
                for column in columns
            ):
                yield contact

    def _names_among(self, texts: Collection[str]) -> set[tuple[str, ...]]:
        """Give each name that shares a word with the texts."""
        words = {word for text in texts for word in _plain(text).split() if word[1:]}
        if self.names.columns.empty or not words:
            return set()
        first, *others = (self.names[name].astype("str").fillna("") for name in self.names)
        rows = first.str.cat(others, sep=" ") if others else first
        spelt = rows.str.normalize("NFKD").str.lower().str.replace(_MARKS, "", regex=True)
        sought = "|".join(map(re.escape, sorted(words)))
        is_near = spelt.str.contains(rf"(?:^|[^a-z0-9])(?:{sought})(?:$|[^a-z0-9])|[^ -~]")
        return {tuple(_plain(name).split()) for name in rows[is_near].unique()}

    def _named(self, text: str, names: set[tuple[str, ...]]) -> Iterator[str]:
        """Find two words of one name, or one that is written as only a name would be."""
        holders: dict[str, set[tuple[str, ...]]] = {}
        for name in names:
            for word in name:
                holders.setdefault(word, set()).add(name)
        ordinary = {*_plain(" ".join([*self.known, *month_name])).split()}
        written = re.findall(r"[^\W_]+|[.!?:;|]", _unaccented(text))
        # An initial may stand between two words, and a title or an initial may end in a full stop.
        tokens = ["."]
        for before, word in pairwise([".", *written, "."]):
            is_short = word == "." and (
                before.lower() in _TITLES or (len(before) == 1 and before.isupper())
            )
            tokens += [word] * (not is_short and not (len(word) == 1 and word.isupper()))
        tokens.append(".")
        for before, word, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
            key, next_key = word.casefold(), after.casefold()
            held = holders.get(key, set())
            both = held & holders.get(next_key, set()) if key != next_key else set()
            if not (word[0].isupper() and after[0].isupper()):
                both = {name for name in both if {*name[:2]} == {key, next_key}}
            if both and not {key, next_key} <= ordinary:
                yield f"{word} {after}"
            is_alone = word[0].isupper() and before[0].islower() and not after[0].isupper()
            is_telling = is_alone and key not in ordinary and len(held) < _COMMON
            if held and (before.lower() in _TITLES or is_telling):
                yield word
        yield from (word for word in holders if _is_unspaced(word) and word in _plain(text))

    def _broken_down(self, text: str) -> Iterator[str]:
        """One word counts only as the export writes it, since a source may be any common word."""
        words, written = f" {_plain(text)} ", set(re.findall(r"\w+", text))
        for value in self.breakdown:
            spelt = _plain(value)
            if is_standard(value) or _AMOUNT_OR_PERIOD.fullmatch(spelt.replace(" ", "")):
                continue
            turned = _plain(" ".join(reversed(value.split(","))))
            if value in written or (
                " " in spelt and any(f" {x} " in words for x in (spelt, turned))
            ):
                yield value

    def _rare(self, text: str) -> Iterator[str]:
        phrases = {_plain(part): label for label in self.rare for part in _parts(label)}
        phrases |= dict.fromkeys(map(_plain, [*self.known, *self.publishable]), "")
        left = f" {_plain(text)} "
        for phrase in sorted((p for p in phrases if p[1:] and p in left), key=len, reverse=True):
            pattern = re.escape(phrase)
            left, found = re.subn(
                pattern if _is_unspaced(phrase) else rf"(?<= ){pattern}(e?s)?(?= )", "|", left
            )
            if found and phrases[phrase]:
                yield phrases[phrase]


def _id_like(text: str) -> set[str]:
    """A short number is a year or an amount, unless the words before it say whose it is."""
    text = _DATE_OR_AMOUNT.sub("|", fold(text))
    words = [word.strip(".-/") for word in re.findall(r"[\w@.+/-]+", text)]
    spelt = {*words, *map(" ".join, pairwise(words)), *re.findall(r"[\w-]+", text)}
    spelt |= {
        "".join(pair) for pair in pairwise(words) if pair[1].isdecimal() and pair[0].isalpha()
    }
    numbered = re.findall(r"\d+", " ".join(_NUMBERED.findall(text)))
    return {word for word in spelt if not _AMOUNT_OR_PERIOD.fullmatch(word)} | set(numbered)


def _parts(label: str) -> list[str]:
    """Part of an applicant's own words may be a form's, as in "Yes, epilepsy"."""
    parts = (part.strip() for part in re.split(r"[,;/()+]| - | or | and ", label))
    own = [part for part in parts if part[3:] and not is_standard(part)]
    return [label, *own] if label[2:] or not label.isascii() or COMBINED_BY in label else []


def _unaccented(text: str) -> str:
    """Drop accents, and the apostrophes within a word."""
    return re.sub(_MARKS, "", unicodedata.normalize("NFKD", re.sub("['’]s\\b", " s", text)))


def _plain(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|\+", _unaccented(text).casefold()))


def _is_unspaced(words: str) -> bool:
    """Chinese, Japanese and Thai are written without spaces."""
    return bool(words[1:] and re.search("[\u0e00-\u0e7f\u3040-\u9fff]", words))
