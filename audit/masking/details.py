"""Find the personal details that have a shape or a label: contacts, numbers, addresses, statements.

Every repeat in these patterns is bounded or anchored, so that time grows only with the text.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Final, Literal, NamedTuple

type Kind = Literal[
    "name", "e-mail", "link", "number", "address", "date", "pronoun", "statement", "word", "cut"
]
"""What is `cut` leaves no mark, because a mark in only some applications would tell as much."""


class Span(NamedTuple):
    start: int
    end: int
    kind: Kind


def _either(words: str) -> str:
    """Join words with |. An underscore stands for a space."""
    return f"(?:{'|'.join(words.split()).replace('_', ' ')})"


def any_of(phrases: Iterable[str]) -> str:
    """Match any of these as whole words, however they are spaced, or nothing if there are none."""
    spelt = {r"\s+".join(map(re.escape, phrase.split())) for phrase in phrases} - {""}
    longest_first = sorted(spelt, key=lambda pattern: (-len(pattern), pattern))
    return rf"(?<!\w)(?:{'|'.join(longest_first)})(?!\w)" if spelt else "(?!)"


_GAP: Final = r"[^\S\n]"
_IS: Final = rf"[*_]{{0,2}}{_GAP}{{0,3}}[:=：][*_]{{0,2}}\s{{0,9}}"
_VALUE: Final = r"(?:(?![.;!?](?:\s|$)|,? [\w ]{1,20}:)[^\n|•·]){1,80}"
_FIELD_END: Final = rf"(?={_GAP}{{0,9}}(?:[\n|•·;]|$))"
SENTENCE: Final = re.compile(r"[^\s|•·](?:(?<![.!?]\s)[^\n|•·])*")

_MONTH: Final = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-zA-Z]{0,6}\.?"
_DAY: Final = r"[0-3]?\d(?:st|nd|rd|th)?"
_YEAR: Final = r"(?:19[3-9]\d|20[0-4]\d)"
_DATE: Final = (
    rf"(?:{_DAY}[/.-]{_DAY}[/.-]{_YEAR}|{_YEAR}[/.-]{_DAY}[/.-]{_DAY}|{_DAY}/{_DAY}/\d\d"
    rf"|{_DAY}(?: of |[ -]){_MONTH},?[ -]{_YEAR}|{_MONTH} {_DAY},? {_YEAR})"
)
_UNTIL: Final = r" ?(?:[-–—]|to|until|through) ?"
_DATES: Final = re.compile(
    rf"(?<![\w/.])(?P<since>(?i:since|from) )?{_DATE}"
    rf"(?P<until>{_UNTIL}(?:{_DATE}|(?i:present|current|now|date)))?(?![\w/])"
)
_YOUNGEST: Final = 14

_DIGITS: Final = re.compile(
    r"(?:[+(]{1,2}|(?<!\d)(?:\d{3}|0\d{2,4})/)?\d+(?:(?:[.\-‐‑–—]|\)?[^\S\n]?[-‐‑–—]?[^\S\n]?\(?)\d+)*+"
)
_WHEN: Final = rf"(?:{_DATE}|[01]?\d[.-]{_YEAR}|{_YEAR}(?:[.\-–][0-3]?\d)?)(?!\d)"
_SMALL: Final = r"\(?(?:\d\d?(?:\.\d\d?)?|[1-9]\d\d)"
_NO_IDENTIFIER: Final = re.compile(
    rf"(?:{_SMALL}\)? )?\(?{_WHEN}(?:[ ()\-–—]{{1,3}}{_WHEN}){{0,9}}(?:[ ()\-–—]{{1,3}}\d\d?)?"
    r"|\(?\d\d?\.\d+|\(?[1-9]\d{0,2}(?:[ .]\d{3})?[ .]000|\(?[1-9]\d*000(?: ?[-–] ?[1-9]\d*000)?"
)
_BEFORE_AMOUNT: Final = re.compile(r"(?:[$€£¥₹]|\b(?:USD|EUR|GBP|ISO|IEC|IEEE|RFC|NIST) ?|\d,)$")
_EXTENSION: Final = re.compile(r"(?i),? ?(?:x|ext\.?) ?\d{1,6}")
_FEWEST_DIGITS: Final = 7

_STREET: Final = _either(
    "street st avenue ave av road rd boulevard blvd lane ln drive dr court ct place pl way terrace "
    "ter circle cir parkway pkwy highway hwy square sq trail trl crescent close plaza alley loop "
    "pike row walk gardens grove mews broadway"
)
_PROPER: Final = r"(?:[A-ZÀ-Þ][\w'’-]{0,24}\.?|\d{1,3}(?i:st|nd|rd|th))"
_HOUSE: Final = r"(?<![\w$.,/-])\d{1,6}(?:-\d{1,4}|[A-Za-z])?,? "
_UNIT: Final = (
    r"(?:(?i:apt|apartment|unit|suite|ste|flat|floor|fl)\.? ?#?|#) ?(?:\w?\d[\w-]{0,4}|[A-Z])\b"
)
_STATE: Final = _either(
    "A[AEKLPRSZ] C[AOT] D[CE] F[LM] G[AU] HI I[ADLN] K[SY] LA M[ADEHINOPST] "
    "N[CDEHJMVY] O[HKR] P[ARW] "
    "RI S[CD] T[NX] UT V[AIT] W[AIVY]"
)
_ZIP: Final = r"\d{5}(?:-\d{4})?(?![\w-])"
_POSTCODE: Final = r"(?:[A-Z]{1,2}\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d)\b"
_TOWN: Final = rf"{_PROPER}(?: {_PROPER}){{0,3}}"
_AFTER_STREET: Final = (
    rf"(?:\.? [NS]?[NSEW]\b)?(?:\.?,? {_UNIT})?"
    rf"(?:\.?(?:,? {_TOWN}){{0,2}},? (?:{_ZIP}|{_POSTCODE})"
    rf"|\.?, {_TOWN}(?:, {_STATE}\b|{_FIELD_END}))?"
)
_ADDRESSES: Final = (
    # A year before an employer's name, as in "2019 State Street Bank", is no house number.
    rf"(?:\b{_UNIT},? )?(?!{_YEAR} (?:{_PROPER} ){{1,3}}(?i:{_STREET}) [A-Z][a-z]{{3}}){_HOUSE}"
    rf"(?:(?:{_PROPER} ){{1,5}}(?=[A-Z])(?i:{_STREET})|(?i:broadway)"
    rf"|(?:(?!(?:years?|months?|of|the|on|in|at|a)\b)\w{{1,20}}\.? ){{1,3}}"
    rf"(?:street|st|avenue|ave|blvd|boulevard|rd|(?:road|lane|drive)(?=[,.\n]|$)))\b{_AFTER_STREET}",
    # With a unit or a postal code after it, a street needs no known ending.
    rf"{_HOUSE}{_TOWN}(?:,? {_UNIT}{_AFTER_STREET}"
    rf"|(?=,?\s{_TOWN}(?:, {_TOWN})?,? (?:{_ZIP}|{_POSTCODE})))",
    rf"(?<![\w'’.-])(?:{_TOWN},? {_STATE},? |{_TOWN}, {_TOWN} (?<![A-Z] )){_ZIP}|\b{_POSTCODE}",
    # Or it is a few short lines, from a number to a postal code.
    rf"(?:^|(?<=\n)|(?<=\| ))(?!{_YEAR})(?:(?i:flat|studio|unit|psc|h\.no\.) )?\d{{1,5}}[a-zA-Z]?\b"
    rf"(?:(?:,? |/|,? ?\r?\n)(?:{_PROPER}|\d{{1,4}}\b)){{1,9}}?(?:,? |-|,? ?\r?\n)"
    rf"(?:{_POSTCODE}|{_ZIP}|\d{{6}}){_FIELD_END}",
    rf"(?<=\n)\d{{5}} {_PROPER}(?: (?:am |an der |im )?{_PROPER})?(?=\r?\n|$)",
    rf"\b(?i:p\.? ?o\.? box) \d{{1,6}}{_AFTER_STREET}",
    rf"{_HOUSE}(?i:rue|avenue|boulevard|chemin|allée) "
    rf"(?:(?:de|du|des|la|le) |[ld]['’]){{0,2}}{_TOWN}",
    rf"\b(?:(?:Calle|Avenida|Rua|Via|Viale|Paseo) (?:(?:de|del|da|la) ){{0,2}}{_TOWN}"
    rf"|(?:{_PROPER} Stra(?:ß|ss)e"
    rf"|[A-ZÄÖÜ][\w-]{{2,30}}(?i:stra(?:ß|ss)e|str\.|weg|gasse|platz|-ring|allee|straat))"
    rf"),? (?!{_YEAR})\d{{1,4}}(?:[a-z]|[/-]\d\d?)?\b(?:,? \d{{4,5}} {_PROPER})?",
)

_ENDINGS: Final = (
    "com org net edu gov io co dev me info biz app ai xyz site page tech us uk ca au de"
)
_HOST: Final = r"(?<![\w@.-])(?:[\w-]{2,63}\.){1,4}"
_TOOLS: Final = frozenset(("asp.net", "vb.net", "ado.net", "ml.net", "socket.io", "fast.ai"))
_LINK_REST: Final = r"\S*[^\s.,;:!?)\]>*\"']"
_SITES: Final = "skype twitter instagram facebook telegram discord github gitlab linkedin wechat"
_NUMBERED: Final = (
    r"(?:ssn|ss#|social security|passport|national insurance|nino|itin"
    r"|zip(?: code)?|post(?:al)? ?code"
    r"|(?:licen[cs]e|employee|application|applicant|candidate|badge|tax|national|student) ?"
    r"(?:id|no|number|#))"
)
_SHE: Final = "she her hers herself he him his himself"
_PRONOUN: Final = _either(f"{_SHE} they them their theirs ze zir hir xe xem")

# A group called "it" is the detail, and the rest of the match stays.
_PATTERNS: Final[dict[Kind, tuple[str, ...]]] = {
    "e-mail": (
        r"(?<![\w.+'’-])(?:[\w.+'’-]+[@＠]|[a-z][\w.+-]* ?@ ?)[\w-]+(?:\.[\w-]+)+",
        r"(?i)(?<![\w.+-])[\w.+-]+(?: dot \w+)?"
        r"(?: ?[\[(]at[\])] ?[\w-]+(?:(?:\.| ?[\[(]?dot[\])]? ?)\w+)+"
        r"| at [\w-]+(?: [\[(]?dot[\])]? \w+)+| at (?:gmail|yahoo|hotmail|outlook)\.com)",
    ),
    "link": (
        rf"(?i)(?:https?://|\bwww\.){_LINK_REST}",
        rf"{_HOST}(?:{_either(_ENDINGS)}|COM|ORG)\b(?:\.[a-z]{{2}}\b)?(?:/{_LINK_REST})?",
        rf"{_HOST}(?![jt]s|py|sc|ed)[a-z]{{2,6}}/{_LINK_REST}",
        r"(?<![\w@])@[^\W\d][\w.]*\w",
        rf"\b(?i:{_either(_SITES)}(?: id| handle)?|user ?name|handle){_IS}"
        rf"(?P<it>[\w/.:-]{{2,60}}\w)(?=[.,]|{_FIELD_END})",
    ),
    "number": (
        r"(?<![\w-])[A-Za-z]{1,4}-?\d{6,}\w*|\b[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-Z]\b",
        r"(?i)(?<![\w*])[x*]{3}[ -]?[x*]{2}[ -]?\d{4}",
        rf"(?i)\b{_NUMBERED}(?: (?:no|number|is|ending|in|last (?:four|4))){{0,3}}[ .:#*]{{1,5}}"
        r"(?P<it>[a-z-]{0,5}\d[\w-]+)",
    ),
    "address": (
        *_ADDRESSES,
        rf"(?i)(?<!mail )(?<!ip )(?<!web )\baddress{_IS}"
        r"(?P<it>(?:(?!(?<=\w{4})\.(?:\s|$)|,? [\w ]{1,20}:)[^\n|•·;]){1,100})",
    ),
    "date": (
        r"(?i)\b(?:d\.?o\.?b\.?|date of birth|birth ?(?:date|day|year)|year of birth|born)"
        r"(?: (?:on|in|is))?(?: in [\w ,]{2,30} (?:on|in))?[\s:*=–-]{1,5}"
        rf"(?P<it>{_DATE}|(?:{_DAY} )?{_MONTH},? \d{{1,4}}|\d(?:[\d/.-]{{0,8}}\d))",
    ),
    "statement": (
        r"(?i)\b(?P<it>1[6-9]|[2-8]\d)(?:[ -](?:years?|yrs?)[ -](?:old\b|of age)| ?y/o)",
        r"(?i)\b(?:aged?|i am|i['’]m) (?P<it>1[6-9]|[2-8]\d)(?=[,.;)|\n]|$| and )",
    ),
    "name": (
        rf"(?i)(?:\bmy name is |(?:^|(?<=[\n|]))\W{{0,3}}"
        rf"(?:(?:full|first|last|applicant|candidate) )?name{_IS})"
        r"(?P<it>[^\W\d_][\w'’-]*(?: (?!and\b|i\b|\w+:)[^\W\d_][\w'’-]*)?)",
        r"\b(?:Mrs?|Ms|Mx|Miss)\.? (?!Excel|Word|Office|Access|Project|Teams|Outlook|Power)"
        r"(?P<it>[A-ZÀ-Þ][a-zß-ÿ'’][\w'’-]*)",
    ),
    "pronoun": (rf"\b(?!HE\b|HIS\b(?! [A-Z]{{4}}))(?i:{_either(_SHE)})\b",),
    "cut": (
        rf"(?i) ?[(\[]?(?:\b(?:preferred |my )?pronouns(?:{_IS}| are | ))?"
        rf"\b{_PRONOUN}(?: ?[/,] ?{_PRONOUN}){{1,3}}\b[)\]]?",
        r"\b(?:(?i:mrs?|mx)\b\.?|[Mm]s\.|(?:Ms|Miss|Mister|Madam|Sir)(?= [A-Z\[])) ?"
        r"(?! ?(?:Excel|Word|Office|Access|Project|Teams|Outlook|Power|[Ii]maging))",
    ),
}
_COMPILED: Final = [(kind, re.compile(p)) for kind, each in _PATTERNS.items() for p in each]

_TRAITS: Final = (
    "race ethnicity ethnic_(?:group|origin|background) gender(?:_identity)? sex age religion "
    "salutation marital_status nationality national_origin place_of_birth birthplace pronouns "
    "sexual_orientation veteran(?:_status)? disability(?:_status)? hispanic(?:_or_latino)? caste"
)
_RACES: Final = (
    r"black white (?:south_|east_)?asian(?:[_-]american)? african[_-]american caucasian hispanic "
    r"latin[oax] native_(?:american|hawaiian) american_indian pacific_islander indigenous "
    r"(?:bi|multi)-?racial mixed[_-]race"
)
_PERSONS: Final = "woman man female male"
_IDENTITIES: Final = (
    f"{_RACES} {_PERSONS} non-?binary trans(?:gender)? gay lesbian bisexual queer muslim jewish "
    "christian catholic hindu sikh buddhist disabled married divorced widowed pregnant mother "
    "father mom mum dad wife husband (?:person|woman|man)_of_colou?r"
)
_THINGS: Final = r"(?![ -](?:house|belt|hat|box|paper|collar|label|studies|friday|market)\b)"
_SCREENERS: Final = (
    "screen(?:ing|er)? recruiter ats hiring_manager interviewer application reviewer"
)
_REMARKS: Final = "notes? comments? decision result outcome score status feedback recommendation"
_RESULTS: Final = (
    "reject(?:ed)? declined advanced? hired (?:short|wait)-?listed (?:un)?successful on_hold "
    "(?:not_)?selected pass(?:ed)? fail(?:ed)? screened_(?:in|out) (?:not_)?mov(?:ed|ing)_forward"
)


@dataclass(frozen=True)
class Details:
    """A finder that also knows an audit's own words for its groups and results."""

    traits: Collection[str] = ()
    """The names and headers of its groups."""

    identities: Collection[str] = ()
    stages: Collection[str] = ()
    results: Collection[str] = ()
    spared: Collection[str] = ()
    """Words, in small letters, that only look like a link, such as amazon.com."""

    def find(self, text: str) -> Iterator[Span]:
        for kind, pattern in (*_COMPILED, *self._statements):
            for found in pattern.finditer(text):
                start, end = found.span("it" if "it" in pattern.groupindex else 0)
                host = text[start:end].lower().partition("/")[0]
                if kind != "link" or not (host in _TOOLS or text[start:end].lower() in self.spared):
                    yield Span(start, start + len(text[start:end].rstrip("\r")), kind)
        yield from _long_numbers(text)
        yield from _old_dates(text)

    @cached_property
    def _statements(self) -> list[tuple[Kind, re.Pattern[str]]]:
        trait = rf"(?:\b{_either(_TRAITS)}\b|{any_of(self.traits)})"
        one = rf"(?:\b{_either(_IDENTITIES)}\b|{any_of(self.identities)}){_THINGS}"
        more = rf"(?:(?:, ?| ?/ ?|[ -]|,? (?:and|or) ){one})"
        result = rf"(?:{_either(_RESULTS)}\b|{any_of(self.results)})"
        note = (
            rf"\b(?:{_either(_SCREENERS)}(?:['’]s)? {_either(_REMARKS)}|disposition"
            rf"|rejection reason|reason for rejection){_IS}"
            rf"|(?:\b(?:{_either(_REMARKS)}|stage)|{any_of(self.stages)}){_IS}"
            rf"(?={result}(?:[.,;]| (?:at|to|after|by)\b| [-–(]|{_FIELD_END}))"
        )
        stated = (
            rf"{trait}\??{_IS}(?P<it>{_VALUE})",
            rf"{trait}(?: is | ?[-–] ?|{_GAP}{{1,9}})(?P<it>{one}{more}{{0,4}})",
            r"\b(?:i am|i['’]m|identify as|(?:as|being)(?= an? )) (?:an? )?"
            rf"(?:(?:proud|young|single|working|first-generation),? )?(?P<it>{one}{more}{{0,4}})",
            rf"\b{_either(_RACES)} {_either(_PERSONS)}\b|\blatina\b|\b(?:mother|father|mom) of \w+",
            rf"(?:^|(?<=[\n|•·])|(?<=\. )){_GAP}{{0,9}}"
            rf"(?P<it>{one}(?:{more}|, \d\d){{0,5}})(?=\.|{_FIELD_END})",
        )
        notes = (
            # On a short line of its own it is all note. Elsewhere, a résumé may follow it.
            rf"(?<=\n)[^\w\n]{{0,4}}(?:{note})[^\n]{{0,200}}(?=\n|$)",
            rf"[\[(]?(?:{note})(?:(?<![.!?]\s)[^\n|•·]){{0,200}}",
            r"(?:^|(?<=[\n|•·])|(?<=\. ))\W{0,2}(?:(?:candidate|applicant|application) (?:was )?)?"
            r"(?:(?:advanced|moved|invited|progressed|shortlisted|(?:not )?selected) (?:to|for) "
            r"(?:an? |the )?(?:interview|next (?:round|stage))|not moving forward"
            r"|(?:rejected|screened out)(?: (?:at|after|by) (?:the )?\w+)?)[\])]?(?:\. ?|(?=\n|$))",
        )
        kinds: dict[Kind, tuple[str, ...]] = {"statement": stated, "cut": notes}
        return [(kind, re.compile(p, re.IGNORECASE)) for kind in kinds for p in kinds[kind]]


def _long_numbers(text: str) -> Iterator[Span]:
    """A long number stays only if it reads as dates or an amount, so no country's are missed."""
    for found in _DIGITS.finditer(text):
        if sum(map(str.isdigit, found[0])) < _FEWEST_DIGITS or _NO_IDENTIFIER.fullmatch(found[0]):
            continue
        if not _BEFORE_AMOUNT.search(text[max(found.start() - 6, 0) : found.start()]):
            is_bracketed = found[0].startswith("(") and ")" not in found[0]
            rest = _EXTENSION.match(text, found.end())
            yield Span(found.start() + is_bracketed, (rest or found).end(), "number")


def _old_dates(text: str) -> Iterator[Span]:
    """A day that begins no span of time, and is long enough ago, may be a birthday."""
    for found in _DATES.finditer(text):
        if found["since"] or found["until"]:
            continue
        latest, year = date.today().year, re.search(_YEAR, found[0])
        age = latest - int(year[0]) if year else (latest - int(found[0][-2:])) % 100
        if _YOUNGEST <= age < 90:
            yield Span(*found.span(), "date")
