"""Write the applications as each system lays them out (see docs/reference/drafting.md)."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Final

import numpy as np
import pandas as pd

from audit.demo.samples.employer import RACES, simulate
from audit.errors import AuditError

_UNKNOWN: Final = ("Declined", "Missing")
_UNQUALIFIED: Final = "Does Not Meet Minimum Qualifications"

type Files = dict[str, pd.DataFrame]


def write_sample(
    vendor: str, folder: Path, table: pd.DataFrame | None = None, prefix: str = ""
) -> list[Path]:
    """Give the export, and then the file of demographics if there is one."""
    if vendor.lower() not in LAYOUTS:
        raise AuditError(f'There is no sample of "{vendor}". Choose from {", ".join(LAYOUTS)}.')
    files = LAYOUTS[vendor.lower()](simulate() if table is None else table)
    paths = [folder / f"{prefix}{name}" for name in files]
    if taken := [path for path in paths if path.exists()]:
        raise AuditError(f"{taken[0]} exists already. Choose another folder with --output.")
    folder.mkdir(parents=True, exist_ok=True)
    for path, rows in zip(paths, files.values(), strict=True):
        if path.suffix == ".xlsx":
            _write_report(rows, path)
        else:
            rows.to_csv(path, index=False)
    return paths


def _write_report(rows: pd.DataFrame, path: Path) -> None:
    with pd.ExcelWriter(path, engine="xlsxwriter") as book:
        rows.to_excel(book, sheet_name="Report", startrow=3, index=False)
        sheet = book.sheets["Report"]
        sheet.write(0, 0, "Job applications (simulated)")
        sheet.write_row(1, 0, ["Applied on or after", "07/01/2025"])
        sheet.write(len(rows) + 5, 0, f"Total: {len(rows)}")


def _stage(table: pd.DataFrame, names: Sequence[str]) -> pd.Series:
    return table["furthest"].map(dict(enumerate(names)))


def _worded(table: pd.DataFrame, words: Mapping[str, str]) -> pd.Series:
    """Word each ending. Where `|` separates several wordings, they are dealt out in turn."""
    choices = table["ending"].map(words).fillna("").str.split("|")
    dealt = [own[at % len(own)] or None for at, own in enumerate(choices)]
    return pd.Series(dealt, table.index, dtype="str")


def _answers(column: pd.Series, refusal: str, note: str = "") -> pd.Series:
    known = column.mask(column != "Hispanic or Latino", column + note)
    return known.mask(column == "Declined", refusal).mask(column == "Missing")


def _numbered(prefix: str, numbers: pd.Series | pd.Index, start: int) -> np.ndarray:
    return np.asarray(prefix + (numbers + start).astype("str"))


def _workday(table: pd.DataFrame) -> Files:
    """A custom report, with no id for the application, and no-shows filed as rejections."""
    stage = _stage(table, ["Review", "Screen", "Interview", "Offer"])
    endings = dict.fromkeys(["rejected", "no_show", "cancelled", "prospect"], "Rejected")
    endings |= {"hired": "Ready for Hire", "withdrew": "Declined by Candidate"}
    reasons = {
        "rejected": f"{_UNQUALIFIED}|Other Candidates More Qualified|Position Filled",
        "withdrew": "Accepted Another Offer|Compensation",
        "no_show": "No Show",
        "cancelled": "Requisition Cancelled",
        "prospect": "Incomplete Application",
    }
    race = _answers(table["race"], "I do not wish to answer", " (Not Hispanic or Latino)")
    columns = {
        "Candidate ID": _numbered("C", table["person"], 100_000),
        "Job Requisition ID": _numbered("R", table["job"], 1001),
        "Job Requisition Status": np.where(table["ending"] == "cancelled", "Closed", "Filled"),
        "Job Family": table["family"],
        "Primary Location": table["site"],
        "Date Applied": table["applied"],
        "Candidate Stage": _worded(table, endings).fillna(stage),
        "Last Recruiting Stage": stage.mask(table["ending"] == "hired", "Ready for Hire"),
        "Disposition Reason": _worded(table, reasons).mask(table["barred"], _UNQUALIFIED),
        "Gender": _answers(table["gender"], "Decline to State"),
        "Race/Ethnicity": race + " (United States of America)",
        "Date of Birth": table["born"].dt.date,
    }
    return {"workday.xlsx": pd.DataFrame(columns)}


def _greenhouse(table: pd.DataFrame) -> Files:
    """The Harvest API's applications and EEOC answers, flattened."""
    stage = _stage(table, ["Application Review", "Recruiter Phone Screen", "Face to Face", "Offer"])
    statuses = {"hired": "hired", "open": "active", "prospect": "active|converted"}
    reasons = {
        "rejected": "Lacking skill(s)/qualification(s)|Not in NYC|Hired another candidate",
        "withdrew": "Salary|Took another job",
        "no_show": "No show",
        "cancelled": "Hiring Freeze",
    }
    kinds = dict.fromkeys(reasons, "We rejected them") | {"withdrew": "They rejected us"}
    applications = {
        "id": table.index + 69_306_000,
        "candidate_id": table["person"] + 57_683_000,
        "prospect": np.where(table["ending"] == "prospect", "true", "false"),
        "applied_at": table["applied"].dt.strftime("%Y-%m-%dT%H:%M:%S.000Z"),
        "last_activity_at": (table["applied"] + pd.Timedelta(days=9)).dt.strftime("%FT%T.000Z"),
        "location.address": np.array(["Albany, USA", "Laval, Canada"])[table["person"] % 2],
        "jobs.id": table["job"] + 107_700,
        "jobs.departments.name": table["family"],
        "jobs.offices.name": table["site"],
        "status": _worded(table, statuses).fillna("rejected"),
        "current_stage.name": stage.mask(table["ending"].isin(["hired", "prospect"])),
        "rejection_reason.name": _worded(table, reasons),
        "rejection_reason.type.name": _worded(table, kinds),
    }
    answers = {
        "application_id": applications["id"],
        "race.description": _answers(table["race"], "Decline To Self Identify"),
        "gender.description": _answers(table["gender"], "Decline To Self Identify"),
    }
    answered = pd.DataFrame(answers).dropna(thresh=2)
    return {"greenhouse.csv": pd.DataFrame(applications), "eeoc.csv": answered}


def _lever(table: pd.DataFrame) -> Files:
    """Opportunities, where the reason for archiving is the only status, and leads are mixed in."""
    stage = _stage(table, ["New Applicant", "Recruiter Screen", "On-site Interview", "Offer"])
    reasons = {
        "hired": "Hired",
        "rejected": "Underqualified|Culture fit",
        "withdrew": "Withdrew|Offer declined",
        "no_show": "Unresponsive",
        "cancelled": "Position cancelled",
        "prospect": "|Unresponsive",
    }
    columns = {
        "Opportunity ID": _numbered("3410c8b9-5c31-", table.index, 4000),
        "Contact ID": _numbered("7f23e772-d2cb-", table["person"], 4000),
        "Posting ID": _numbered("cdb4ff13-f7aa-", table["job"], 4000),
        "Posting Team": table["family"],
        "Posting Location": table["site"],
        "Created At": table["applied"].astype("datetime64[ms]").astype("int64"),
        "Current Stage": _worded(table, {"prospect": "New Lead|Reached Out"}).fillna(stage),
        "Archive Reason": _worded(table, reasons),
        "Gender": _answers(table["gender"], "Decline to self-identify"),
        "Race": _answers(table["race"], "Decline to self-identify", " (Not Hispanic or Latino)"),
    }
    return {"lever.csv": pd.DataFrame(columns)}


def _icims(table: pd.DataFrame) -> Files:
    """A search of recruiting workflows: bin and status in one field, and a box for each race."""
    bins = _stage(table, ["Initial Review", "Phone Screen", "Interview", "Offer"])
    statuses = {
        "rejected": "Reviewed; Not Selected",
        "withdrew": "Candidate Withdrew",
        "no_show": "No Show",
        "open": "Recruiter Submitted|Scheduled",
        "cancelled": "Job Cancelled",
        "prospect": "Incomplete",
    }
    columns = {
        "Recruiting Workflow : System ID": table.index + 50_000,
        "Person : System ID": table["person"] + 9000,
        "Job : Job ID": _numbered("2025-", table["job"], 1100),
        "Job : Department": table["family"],
        "Job : Location": table["site"],
        "Submitted Date": table["applied"].dt.strftime("%m/%d/%Y %I:%M %p EST"),
        "Status": (bins + ": " + _worded(table, statuses)).fillna("Hired: Hired"),
        "Person : Gender": _answers(table["gender"], "Opt Out"),
    }
    boxes = {race: race for race in RACES if race not in _UNKNOWN} | {"Declined": "Opt Out"}
    for race, box in boxes.items():
        columns[f"Race : {box}"] = np.where(table["race"] == race, "Yes", "No")
    return {"icims.csv": pd.DataFrame(columns)}


def _successfactors(table: pd.DataFrame) -> Files:
    """The audit trail, with a row for each change of status."""
    endings = {
        "hired": "Hired",
        "rejected": "Disqualified|Auto Disqualified",
        "withdrew": "Withdrawn By Candidate|Hired On Other Requisition",
        "no_show": "No Show",
        "cancelled": "Requisition Cancelled",
        "prospect": "Forwarded|Invited To Apply",
    }
    stages = ["New Application", "Phone Screening", "Interview", "Offer"]
    applied = table[table["ending"] != "prospect"]
    moves = [
        applied[applied["furthest"] >= at].assign(status=stage, days=4 * at)
        for at, stage in enumerate(stages)
    ]
    moves.append(table.assign(status=_worded(table, endings), days=20).dropna(subset="status"))
    rows = pd.concat(moves).sort_index(kind="stable").reset_index(names="application")
    changed = rows["applied"] + pd.to_timedelta(rows["days"], "D")
    columns = {
        "Application ID": rows["application"] + 300,
        "Candidate ID": rows["person"] + 7000,
        "Job Req ID": rows["job"] + 3040,
        "Department": rows["family"],
        "Location": rows["site"],
        "Application Date": rows["applied"].dt.strftime("%d/%m/%Y"),
        "Status Name": rows["status"],
        "Created Date": changed.dt.strftime("%d/%m/%Y %H:%M"),
        "Gender": _answers(rows["gender"], "Decline to Self Identify").fillna("No Selection"),
        "Ethnicity": _answers(rows["race"], "Decline to Self Identify").fillna("No Selection"),
        "Date of Birth": rows["born"].dt.strftime("%d/%m/%Y"),
    }
    return {"successfactors.csv": pd.DataFrame(columns)}


LAYOUTS: Final[dict[str, Callable[[pd.DataFrame], Files]]] = {
    "workday": _workday,
    "greenhouse": _greenhouse,
    "lever": _lever,
    "icims": _icims,
    "successfactors": _successfactors,
}
