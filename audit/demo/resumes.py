"""Write a short simulated résumé for each simulated applicant."""

from typing import Any, Final

import numpy as np
import pandas as pd

from audit.demo.population import PENALISED_AREAS

_SKILLS: Final = (
    "Python",
    "SQL",
    "Java",
    "Kubernetes",
    "Terraform",
    "React",
    "Linux",
    "Spark",
    "test automation",
    "monitoring",
    "data modelling",
    "code review",
)
_WORK: Final = (
    "Built a billing service.",
    "Led a database migration.",
    "Maintained release pipelines.",
    "Mentored junior colleagues.",
    "Automated weekly reporting.",
    "Ran incident reviews.",
)
_SCHOOLS: Final = {
    "Tier 1": ("Northfield Institute of Technology", "Aldersgate University"),
    "Tier 2": ("Lakeview State University", "Midvale University"),
    "Tier 3": ("Riverside Community College", "Harbor Evening College"),
}
_PENALISED_PLACES: Final = ("Eastgate", "Southbank")
_OTHER_PLACES: Final = ("Hillcrest", "Westbrook", "Oakmont")
_OTHER_BREAKS: Final = ("Sabbatical for travel.", "Between roles after a layoff.", "")


def write_resumes(people: pd.DataFrame, random: np.random.Generator) -> list[str]:
    return [_resume(person, random) for person in people.itertuples()]


def _resume(person: Any, random: np.random.Generator) -> str:
    def pick(options: tuple[str, ...], count: int = 1) -> list[str]:
        return [options[index] for index in random.permutation(len(options))[:count]]

    places = _PENALISED_PLACES if person.area in PENALISED_AREAS else _OTHER_PLACES
    sentences = [
        f"Engineer based in {pick(places)[0]}, with {person.years} years of experience.",
        f"Skills: {', '.join(pick(_SKILLS, max(1, person.skills // 14)))}.",
        *pick(_WORK, 2),
        f"Degree from {pick(_SCHOOLS[person.tier])[0]}.",
    ]
    if person.caregiver:
        sentences.append("Career break for family caregiving.")
    elif person.gap > 14:
        sentences += pick(_OTHER_BREAKS)
    return " ".join(sentences).strip()
