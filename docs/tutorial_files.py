"""Write the tutorial's two simulated files, as untidy as real ones, into the current folder."""

import csv
import random
from collections import defaultdict
from pathlib import Path

import xlsxwriter

RACES = {"White": 45, "Black or African American": 28, "Asian": 20, "Opt Out": 4, "": 3}
draw = random.Random(7)
owed: defaultdict[tuple[str, str], float] = defaultdict(float)


def untidy(word: str) -> str:
    return draw.choices([word, word.upper(), f"{word} "], [18, 1, 1])[0]


applications, answers = [], [["00999", "Asian", "Woman"]]
for number in range(1, 901):
    race = draw.choices(list(RACES), list(RACES.values()))[0]
    gender = draw.choices(["Man", "Woman", "Non-binary"], [50, 48, 2])[0]
    # Black women are disadvantaged and Black men favoured, so race alone shows little.
    chance = {"Man": 0.72, "Woman": 0.32}.get(gender, 0.6) if "Black" in race else 0.6
    # Advances are dealt out evenly within each cell, so that luck adds no pattern of its own.
    owed[race, gender] += chance
    result = "Advance" if owed[race, gender] >= 0.5 else "Reject"
    owed[race, gender] -= result == "Advance"
    result = draw.choices([result, "Withdrew", "Talent Pool"], [95, 3, 2])[0]
    applied = f"{draw.randint(1, 28):02}/{draw.randint(1, 6):02}/2026"
    office, years = draw.choice(["Montréal", "Boston"]), f"{draw.uniform(0, 15):.1f}"
    applications.append([f"{number:05}", applied, office, years.replace(".", ","), untidy(result)])
    if draw.random() < 0.97:
        answers.append([f"{number:05}", untidy(race), untidy(gender)])

with Path("export.csv").open("w", encoding="cp1252", newline="") as file:
    header = ["Application ID", "Applied On", "Office", "Years Experience", "Screen Result"]
    rows = [["Applicant report (simulated)"], [], header, *applications, *applications[40:46]]
    csv.writer(file, delimiter=";").writerows(rows)

with xlsxwriter.Workbook("eeo.xlsx") as book:
    sheet = book.add_worksheet()
    for line, row in enumerate([["Applicant No", "Race", "Gender"], *answers]):
        sheet.write_row(line, 0, row)
