"""Guess what a status or a reason means, and write the lists that say so."""

import re
from collections.abc import Mapping
from itertools import chain
from typing import Final

from audit import vocabulary
from audit.analyses.intake.drafting.columns import GUESS, UNPLACED, scalar
from audit.cells import words_of

_JOB: Final = "(req|requisition|job|position|posting|role|opening|vacancy)"
# What systems come with, where the words alone would not tell.
# docs/reference/drafting.md has the sources.
_DEFAULTS: Final = {
    "withdrew": (
        *("did not like offer", "was not available", "declined dpcs", "declined by dpcs"),
        *("deleted on demand by admin", "deleted on demand by candidate"),
    ),
    "failed": (
        *("other add notes below", "none specified", "preferred another candidate", "refused"),
        *("job already fulfilled", "culture fit", "no hire", "no offer"),
    ),
    "pending": ("ongoing",),
}
# The first that matches decides, so that "Not selected" is not read as "selected".
_MEANINGS: Final = {
    "not_applicants": rf"{_JOB} (was )?(cancel\w+|withdrawn|eliminated)|cancel\w+ {_JOB}|freeze"
    r"|^(cancell?ed|(new )?(lead|prospect)|sourced|reached out|responded|forwarded|converted)$"
    r"|duplicate|spam|invited to apply|did not apply|never applied|test (record|application)"
    r"|^incomplete( application)?$|application (incomplete|not (completed|submitted))",
    "withdrew": r"(?<!offer )withdr\w+(?! by (the )?(company|employer|us|org\w*|recruiter))"
    r"|no ?show|by (the )?(candidate|applicant)|they rejected|unresponsive"
    r"|(has|candidate|applicant|offer) (declined|refused)(?! by)"
    r"|^(candidate|applicant) rejected (us|the)"
    r"|(declined|rejected|refused|turned down|not accept) (the |job |our )?(offer|interview)"
    r"|offer (rejected|refused|not accepted)|(accepted|took) (an)?other"
    r"|hired (elsewhere|(on|for) (an)?other)|(not|no longer) interested|no longer available"
    r"|no response|(unable to|could not) (contact|reach)"
    r"|(did not|failed to) (respond|show|appear|attend)",
    "pending": r"pending|on hold|^(hold|active|open|new)$|in (review|progress|process)|^to be"
    rf"|under (review|consideration)|not yet|scheduled$|talent pool|{_JOB} closed"
    r"|^(awaiting|waiting)|wait ?list\w*",
    "failed": r"^(we |auto )?reject\w*( them| by (the )?(org\w*|company|employer|recruiter|us))?$"
    r"|reject(ed)? (at|after|in|on)|rejected$|fail(ed)?(?! to)|unsuccessful|denied|rescinded"
    r"|(dis|un|under|over) ?qualified|lack(s|ing)?|insufficient|filled"
    r"|(an)?other (candidate|applicant)s?"
    r"|(more|better|less) qualified|offer withdrawn|(screened|knocked) out|regret\w*"
    r"|declined by (the )?(company|employer)|not (a )?(\w+ )?(fit|match)"
    r"|not (selected|qualified|hired|offered|shortlisted|invited|suitable|successful|eligible"
    r"|advanced?|pass(ed)?|admitted|meet|hold|progress\w*|proceed\w*|moving forward|retained)",
    "passed": r"^(?!.*\b(no|not|non|never)\b).*\b(pass\w*|advanc\w+|hired?|offer(ed)?$|selected"
    r"|offer (made|extended)|accepted$|onboard\w*|admitted|successful|shortlisted|invited|proceed"
    r"|contract signed)",
}
_MEANS: Final = {
    "passed": "selected",
    "failed": "rejected",
    "withdrew": "the applicant left",
    "pending": "no decision was made",
    "not_applicants": "there was no application to decide",
}


def meaning(value: str, yes_fails: bool = False) -> str | None:
    """Give None for whatever is not recognised, which the auditor then has to place."""
    if (answer := vocabulary.yes_or_no(value)) is not None:
        return "failed" if answer == yes_fails else "passed"
    words = words_of(re.sub(r"n['’]t\b", " not", value))
    known = (key for key, values in _DEFAULTS.items() if words in values)
    guessed = (key for key, spelt in _MEANINGS.items() if re.search(rf"\b({spelt})\b", words))
    return next(chain(known, guessed), None)


def meaning_lines(
    meant: Mapping[str, str | None], sizes: Mapping[str, int], indent: str
) -> list[str]:
    """Give each value a line of its own with its count, so that it is easy to move."""
    lines = []
    for key, means in _MEANS.items():
        values = [value for value in meant if meant[value] == key]
        if values or key == "passed":
            lines.append(f"{indent}{key}:{'' if values else ' []'}  {GUESS}: each means {means}")
        lines += [f"{indent}  - {scalar(value)}  # {sizes[value]:,}" for value in values]
    if unplaced := [value for value in meant if meant[value] is None]:
        lines.append(f"{indent}{UNPLACED}. Remove the # from each, and move it to its list:")
        lines.append(f"{indent}# passed, failed, withdrew, pending or not_applicants.")
        lines += [f"{indent}# - {scalar(value)}  # {sizes[value]:,}" for value in unplaced]
    return lines
