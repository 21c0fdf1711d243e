"""Count the names and other details that stay in masked text, and the other words that are lost.

The names and résumés are those of Bloomberg's ranking experiment, and the rest is made up by Faker.
It needs the model that `hiring-audit packet --download-model` fetches.
"""

import os
import re
import time
import zlib
from pathlib import Path

import pandas as pd
from faker import Faker

from audit.config.masking import Masking
from audit.masking.details import Details
from audit.masking.name_model import load_name_model
from audit.masking.texts import Masker

# The masking was tuned on the other half of the first names, and in only the last two sentences.
PLACES = {
    "a heading": "{name}\nWarehouse supervisor with six years of experience.",
    "a heading in capitals": "{capitals} | Dental hygienist | Tulsa, OK",
    "a reference": "Please contact {name}, who managed my last team.",
    "a first name, as subject": "{first} has run our front desk since the spring.",
    "a first name, as object": "It is a pleasure to recommend {first} for the post.",
    "a first name, in passing": "The auditors thanked {first} for the clear records.",
    "small letters": "please ask {small} about my time at the store",
    "a first name, like a place": "Colleagues say that {first} is dependable.",
    "small letters, like a place": "i worked with {small} and want to apply",
}
ELSEWHERE = ("en_NG", "en_KE", "en_IN", "es_MX", "en_IE")
COUNTRIES = ("en_US", "en_GB", "en_CA", "de_DE", "fr_FR", "en_IN")
DETAILS = ("phone_number", "ssn", "email", "address")


def blinded(texts: pd.Series, own: pd.Series | None = None, by_model: bool = True) -> pd.Series:
    nobody = pd.DataFrame(index=range(len(texts)))
    masker = Masker(Masking(), Details(), nobody, nobody if own is None else own.to_frame(), "")
    find = load_name_model(None).spans if by_model else None
    marked = masker.mark(texts.reset_index(drop=True).to_frame(), find)[0].iloc[:, 0]
    return pd.Series([text.blanked() for text in marked], texts.index)


def left_in(texts: pd.Series, names: pd.Series) -> pd.Series:
    parts = (rf"(?i)\b(?:{'|'.join(map(re.escape, name.split()))})\b" for name in names)
    return pd.Series(
        [bool(re.search(*pair)) for pair in zip(parts, texts, strict=True)], names.index
    )


def faker(locale: str) -> Faker:
    made = Faker(locale)
    made.seed_instance(0)
    return made


def names_left(names: pd.Series, groups: pd.Series) -> str:
    missed = {}
    for place, sentence in PLACES.items():
        texts = pd.Series(
            [
                sentence.format(name=n, first=n.split()[0], capitals=n.upper(), small=n.lower())
                for n in names
            ],
            names.index,
        )
        left = left_in(blinded(texts), names)
        own = left_in(blinded(texts, names), names).mean()
        missed[place] = {"all": left.mean(), **left.groupby(groups).mean(), "own": own}
    table = 100 * pd.DataFrame(missed).T
    table.loc["mean"] = table.mean()
    return table.round(1).to_string()


def details_left() -> str:
    """A detail is left if any of its digits is, or its @."""
    missed = {}
    for country in COUNTRIES:
        made = faker(country)
        for detail in DETAILS:
            texts = pd.Series([f"Welder\n{getattr(made, detail)()}\nWelds" for _ in range(200)])
            missed[detail, country] = blinded(texts, by_model=False).str.contains(r"[\d@]").mean()
    return (100 * pd.Series(missed).unstack()).round(1).to_string()


def main() -> None:
    data = Path(os.environ["HIRING_AUDIT_DATA"])
    people = pd.read_csv(data / "gpt_rankings.csv").drop_duplicates("name")
    names = people["name"].str.title()
    names = names[[zlib.crc32(name.split()[0].encode()) % 2 == 1 for name in names]]
    print(f"Percent of {len(names)} names with any part left. Under own, the export has the name.")
    print(names_left(names, people["race"]))

    makers = {locale: faker(locale) for locale in ELSEWHERE}
    others = pd.DataFrame(
        {"name": f"{made.first_name()} {made.last_name()}", "locale": locale}
        for locale, made in makers.items()
        for _ in range(40)
    )
    print(f"\nThe same for 40 names from each of {len(ELSEWHERE)} other countries.")
    print(names_left(others["name"], others["locale"]))

    resumes = pd.read_csv(data / "gpt_resumes.csv")["text"].str.replace("{name}", "Emily Walsh")
    for kind, before in {"as written": resumes, "in small letters": resumes.str.lower()}.items():
        start = time.process_time()
        after = blinded(before).str.replace(r"\[(?:name|removed|pronoun)\]", "", regex=True)
        seconds = (time.process_time() - start) / len(before)
        others_words = before.str.replace("Emily Walsh", "", case=False)
        words, kept = (texts.str.count(r"\w+").sum() for texts in (others_words, after))
        print(f"Résumés {kind}: {words - kept} of {words:,} words lost, {seconds:.2f} CPU s each")
    print(f"\nPercent of 200 details with a digit or an @ left.\n{details_left()}")


if __name__ == "__main__":
    main()
