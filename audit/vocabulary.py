"""How application forms spell refusals, yes and no, and the standard categories."""

import re
from typing import Final

from audit.cells import fold, words_of

HISPANIC: Final = "Hispanic or Latino"
TWO_OR_MORE: Final = "Two or More Races"
COMBINED_BY: Final = " + "
"""Stands between the answers in the label of someone who gave several."""

_RACES: Final = {
    HISPANIC: r"(hispanic|latin(o|a|x|e|o a))( (or )?(hispanic|latin(o|a|x|e|o a)))*",
    "White": r"white( (or )?caucasian)?|caucasian",
    "Black or African American": r"black( (or )?african american)?|african american",
    "Native Hawaiian or Other Pacific Islander": (
        r"(native )?hawaiian( (or |and )?(other )?pacific islander)?|pacific islander|nhpi"
    ),
    "Asian": r"asian( american)?",
    "American Indian or Alaska Native": (
        r"(american indian|native american)( (or |and )?alaskan? native)?|alaskan? native|aian"
    ),
    TWO_OR_MORE: r"(two|2) or more( races)?|multi ?racial|mixed( race)?|biracial",
}
_SEXES: Final = {"Male": r"male|m[ae]n|m", "Female": r"female|wom[ae]n|f|w"}
EEO1_RACES: Final = tuple(_RACES)
EEO1_SEXES: Final = tuple(_SEXES)

# Each category's origins, and the words that can only stand beside one of them.
_ORIGINS: Final = {
    HISPANIC: (
        r"hispanic|latin(o a|a o|o|a|x|e)|latin american|spanish|chican[oax]|mexican|puerto rican"
        r"|cuban|dominican|salvadoran|(south|central)( or (south|central))? american",
        r"(of )?any race|all races|culture",
    ),
    "White": (
        r"white|caucasian|((east|west|north|south)ern )?european|middle east(ern)?"
        r"|north africa(n)?|mena|arab",
        r"british|irish",
    ),
    "Black or African American": (
        r"black|(sub saharan )?african|afro (caribbean|american)|haitian|jamaican",
        r"british|caribbean",
    ),
    "Native Hawaiian or Other Pacific Islander": (
        r"(native )?hawaiian|pacific island(er|s)?|samoan|tongan|fijian|chamorro|guamanian"
        r"|marshallese|polynesian|micronesian|melanesian",
        r"native",
    ),
    "Asian": (
        r"((south ?)?east |south )?asian|east indian|chinese|taiwanese|japanese|korean|filipin[oax]"
        r"|vietnamese|cambodian|thai|laotian|hmong|malaysian|indonesian|pakistani|bangladeshi"
        r"|sri lankan|nepal(i|ese)",
        r"british|indian",
    ),
    "American Indian or Alaska Native": (
        r"((north|central|south)( (or |and )?(north|central|south))* )?american indian"
        r"|native american|alaskan? native|native alaskan|first nations?|inuit",
        r"indigenous",
    ),
}
_MIXED: Final = r"(two|2) or more|more than one|multi ?(racial|ethnic)|multiple|mixed|bi ?racial"
_JOINING: Final = (
    r"and|or|of|any|other|alone|only|descent|origin|ancestry|heritage|background|races?|ethnic"
    r"|groups?"
)
_NOT_HISPANIC: Final = (
    r"(not|non) ?(of )?(hispanic|latin[oax])( (n?or )?(hispanic|latin([oaxe]|o a|a o)|spanish))*"
    r"( (origin|descent))?"
)
_ASIDE: Final = (
    r"united (states( of america)?|kingdom)|usa?|uk|canada|india|australia"
    r"|(e g|for example|such as|(a person|all persons|persons) (having|of|who)) .*"
)
_NO_CATEGORY: Final = (
    r"(some |any )?(an)?other( (race|ethnicity|ethnic group|gender|identity|or))*( not listed)?"
    r"|not listed( above| here)?|none of (the above|these)|((i )?prefer to )?self describe[d]?"
    r"|x|(KIND)( (or |and )?(KIND))*"
).replace(
    "KIND",
    r"non ?binary|(gender ?)?(queer|fluid|non ?conforming|diverse)|agender|two spirit|intersex"
    r"|third gender|trans(gender)?( ?(man|woman|male|female))?",
)

_OTHER_CATEGORIES: Final = (
    r"middle eastern( (or |and )?north african)?|mena|non ?binary|other|another (race|gender)"
    r"|(prefer to )?self describe[d]?|(no )?gap|yes|no|true|false|not hispanic( or latino)?"
    r"|(i am )?(not )?(a )?(protected )?veteran|(no )?disability|(not )?disabled"
    r"|i identify as one or more of the classifications of a protected veteran"
    r"|(yes i|no i do not) have a disability( or (have )?a history (or )?record of having a"
    r" disability| or previously had a disability|( or have| and have not) had one in the past)?"
    r"|(under|over) \d\d?|\d\d? (and over|or under|to (under )?\d\d?)|\d\d \d\d"
    r"|(white|black|asian|mixed) (british|irish|african|caribbean|other|other european)"
)
_REFUSAL: Final = (
    r"(i )?(decline[ds]?|refuse[ds]?|(would |d )?(prefer(red|s)?|rather|cho+ses?|elects?|opts?"
    r"|wish(es)?) not|(do|does|did) not (wish|want|care|choose)|(am )?(not |un)willing)"
    r"( to)?( (self ?)?(answer|say|state|id|identify|identification|disclose|respond|specify"
    r"|provide|share|declare|report|tell|be identified)( (this|my|their))?"
    r"( (information|question|race|ethnicity|gender|sex))*( at this time)?)?"
    r"|opt(ed)? out|not disclosed|undisclosed|pnts|(information )?(withheld|refused)"
)
BLANK_WORDS: Final = (
    *("", "na", "n/a", "#n/a", "#na", "n.a.", "<na>", "nan", "nat", "null", "<null>", "(null)"),
    *("[null]", "\\n", "(blank)", "(empty)", "undefined", "nil", "."),
)
"""What programs write for a blank. None is not among them: it can be an answer, as for religion."""

_UNANSWERED: Final = (
    r"missing|(please )?(select|choose|pick)( one| an option| an answer| a value)?"
    r"|no selection|(please )?make a selection|none selected"
)
_YES: Final = r"yes|y|true|t|1|1 0|x|checked"
_NO: Final = r"no|n|false|f|0|0 0|unchecked"


def bare(label: str) -> str:
    """Reduce an answer to its words, without a form's numbering, brackets or punctuation."""
    text = re.sub(r"^\d+\s*[-.)]\s*(?=[A-Za-z])|\([^()]*\)", " ", label.strip())
    return re.sub(r"\b(do|does|did)n ?t\b", r"\1 not", words_of(text.strip()))


def is_refusal(answer: str) -> bool:
    return bool(re.fullmatch(_REFUSAL, bare(answer)))


def is_unanswered(answer: str) -> bool:
    """Whether this is what a form or a failed look-up leaves where there is no answer."""
    return fold(answer) in BLANK_WORDS or bool(re.fullmatch(_UNANSWERED, bare(answer)))


def yes_or_no(answer: str) -> bool | None:
    if answer.startswith("-"):
        return None
    return {"yes": True, "no": False, None: None}[_category(answer, {"yes": _YES, "no": _NO})]


def hispanic_origin(answer: str) -> bool | None:
    """Read an answer to the question on Hispanic origin."""
    words = bare(answer)
    if re.fullmatch(rf"(no )?(i am )?{_NOT_HISPANIC}", words):
        return False
    if race_category(re.sub(r"(?i)^yes\W+(i am |another )?", "", answer)) == HISPANIC:
        return True
    if re.match(r"(?i)yes[,:]", answer):
        return True
    return yes_or_no(answer)


def eeo1_race(label: str) -> str | None:
    """Give a label's EEO-1 category, or None if it has none.

    In a combination, Hispanic or Latino overrides race and several races are Two or More Races.
    """
    parts = {_category(part, _RACES) for part in label.split(COMBINED_BY)}
    notes = {_category(note, _RACES) for note in re.findall(r"\(([^()]*)\)", label)}
    if HISPANIC in parts | notes:
        return HISPANIC
    if len(parts - {None}) > 1 or TWO_OR_MORE in parts:
        return TWO_OR_MORE
    return None if None in parts else parts.pop()


def eeo1_sex(label: str) -> str | None:
    return _category(label, _SEXES)


def race_category(answer: str) -> str | None:
    """Give the EEO-1 category of one answer, if it is made of that category's terms alone."""
    whole = _without_asides(answer)
    words = re.sub(rf"^{_NOT_HISPANIC} | {_NOT_HISPANIC}$", "", whole)
    named = _category(words, _RACES) or _origin(words)
    races = "|".join(terms for name, (terms, _) in _ORIGINS.items() if name != HISPANIC)
    hispanic = r"hispanic( or latino)?|latin[oax]"
    if re.fullmatch(rf"({hispanic}) ({races})|({races}) ({hispanic})", words):
        named = HISPANIC
    if re.fullmatch(rf"({_MIXED})( ({_MIXED}|{races}|{_JOINING}|caribbean|american))*", words):
        named = TWO_OR_MORE
    return None if named == HISPANIC and words != whole else named


def _origin(words: str) -> str | None:
    for name, (terms, beside) in _ORIGINS.items():
        other = f"{beside}|{_JOINING}"
        if re.fullmatch(rf"(({other}) )*(({terms})( american)?( ({other}))*( |$))+", words):
            return name
    return None


def sex_category(answer: str) -> str | None:
    words = re.sub(r"^cis(gender)? ?", "", _without_asides(answer))
    found = {_category(word, _SEXES) for word in words.split() if word != "or"}
    return found.pop() if len(found) == 1 else None


def only_denies_hispanic(answer: str) -> bool:
    return bool(re.fullmatch(_NOT_HISPANIC, bare(answer)))


def has_no_category(answer: str) -> bool:
    """Whether this is an answer that forms offer and the EEO-1 categories do not provide for."""
    return bool(re.fullmatch(_NO_CATEGORY, bare(answer)))


def _without_asides(answer: str) -> str:
    """Give the words, and those in brackets that are no country, example or definition."""

    def kept(note: re.Match[str]) -> str:
        return " " if re.fullmatch(_ASIDE, words_of(note[1])) else f" {note[1]} "

    return bare(re.sub(r"\(([^()]*)\)", kept, answer))


def is_standard(label: str) -> bool:
    """Whether a label is a category that forms offer, and so not an applicant's own words."""
    return all(
        _category(part, _RACES | _SEXES | {"other": _OTHER_CATEGORIES})
        and re.fullmatch(r"(?!\d{3})[\w\s/(),.'’&–-]+", part)
        and all(map(_is_form_note, re.findall(r"\(([^()]*)\)", fold(part))))
        for part in label.split(COMBINED_BY)
    )


def _is_form_note(note: str) -> bool:
    return bool(re.fullmatch(r"not hispanic or latino|united (states of america|kingdom)", note))


def _category(label: str, patterns: dict[str, str]) -> str | None:
    words = bare(label)
    return next((name for name, spelt in patterns.items() if re.fullmatch(spelt, words)), None)


def names_career_gap(*names: str | None) -> bool:
    """Whether a group's name, or its column's, says that it is about time out of work."""
    words = fold(" ".join(filter(None, names)))
    return bool(re.search(r"(?<![a-z])gap|gaps?(?![a-z])|break|(?<![a-z])holes?(?![a-z])", words))
