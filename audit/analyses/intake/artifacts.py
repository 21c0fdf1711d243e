"""The account of every row read: analysed, or left out for a named reason."""

from datetime import date

from pydantic import BaseModel

from audit.analyses.rates.artifacts import RAW_RATES
from audit.cells import Every, Taxonomy
from audit.engine import meanings
from audit.engine.declarations import Model, Table, Zone
from audit.reading.problems import quote_all


class Exclusion(BaseModel):
    reason: str
    rows: int


class Join(BaseModel):
    """How another file's ids met those of the analysed applications."""

    file: str
    purpose: str
    rows: int
    matched: int
    """Analysed applications that have a row in the file."""

    applications_without_row: int
    ids_without_application: int
    """Ids in the file that are nowhere in the export."""

    consequence: str
    """What became of the applications without a row."""

    is_of_stage: bool = False
    """A stage's file has rows only for those who came to it."""


class Recoding(BaseModel):
    """An answer that is counted under a label other than itself."""

    group: str
    answer: str
    label: str
    people: int


class FileRead(BaseModel):
    """One file or worksheet."""

    title: str
    file: str
    sheet: str | None = None
    encoding: str | None = None
    date_order: str | None = None
    rows: int
    unread_sheets: list[str] = []
    is_joined: bool = False


class Disposition(BaseModel):
    """A status with its reason, and what the two were taken for."""

    column: str
    status: str
    reason: str
    counted_as: str
    applications: int

    @property
    def wording(self) -> str:
        return ": ".join(filter(None, [self.status or "(blank)", self.reason]))


class Reconciliation(BaseModel):
    file: str
    files: list[FileRead] = []
    rows_read: int
    exclusions: list[Exclusion] = []
    rows_analysed: int = 0
    people: int = 0
    """Differs from `rows_analysed` in a table of counts."""

    joins: list[Join] = []
    dispositions: list[Disposition] = []
    unread_reasons: str | None = None
    """A column that seems to give reasons for rejections, and that the config does not name."""

    unread_files: list[str] = []
    """Files in a folder or zip that are no tables."""

    notes: list[str] = []

    @property
    def unread_sheets(self) -> dict[str, list[str]]:
        """For each workbook, the sheets that hold data and were not read."""
        read = {(one.file, one.sheet) for one in self.files}
        unread = {
            one.file: [sheet for sheet in one.unread_sheets if (one.file, sheet) not in read]
            for one in self.files
        }
        return {file: sheets for file, sheets in unread.items() if sheets}

    @property
    def unread(self) -> list[str]:
        """A sentence on each kind of thing that was passed over unread."""
        lines = [
            f"{file}: sheets that hold data and were not read: {quote_all(sheets)}."
            for file, sheets in self.unread_sheets.items()
        ]
        files = f"Files that are no tables, and were not read: {quote_all(self.unread_files)}."
        return lines + [files] * bool(self.unread_files)


class Scope(BaseModel):
    """What the audit covers, and what it leaves out."""

    files: list[str]
    applications: int
    persons: int
    person_column: str | None = None
    """None where no column says who applied, so that each application counts as a person."""

    strata_columns: list[str] = []
    strata: int = 1
    units: dict[str, list[str]] = {}
    periods: list[str] = []
    every: Every | None = None

    only: dict[str, list[str]] = {}
    period_from: date | None = None
    period_to: date | None = None
    first_day: date | None = None
    last_day: date | None = None
    """With `first_day`, the dates of actual applications, where the two before are the config's."""

    left_out: list[Exclusion] = []
    guessed: list[str] = []
    """A sentence for each column whose meaning the config did not give."""

    def place(self, taxonomy: Taxonomy) -> Taxonomy:
        """Give the taxonomy these units and periods."""
        return taxonomy.model_copy(update=self.model_dump(include={"units", "periods", "every"}))


class Recodings(BaseModel):
    changed: list[Recoding]


class CohortAccounts(BaseModel):
    cohorts: dict[str, Reconciliation]


PEOPLE = Table(
    "people.parquet",
    Zone.RECORDS,
    columns="id line person stratum people period applied",
    optional="person_id",
    by_group=True,
)
ANSWERS = Table("answers.parquet", Zone.RECORDS, open_columns="what each group’s settings read")
OUTCOMES = Table("outcomes.parquet", Zone.RECORDS, open_columns="each stage")
SCORES = Table("scores.parquet", Zone.RECORDS, open_columns="each stage with a score")
THRESHOLDS = Table("thresholds.parquet", Zone.RECORDS, open_columns="each stage with a score")
FEATURES = Table("features.parquet", Zone.RECORDS, open_columns="each of the screener’s features")
LABEL_ANSWERS = Table("label_answers.parquet", Zone.RECORDS, open_columns="each column of labels")
BREAKDOWN = Table("breakdown.parquet", Zone.RECORDS, open_columns="each column of breakdown")
REASONS = Table("reasons.parquet", Zone.RECORDS, open_columns="each column of reasons")
CONTROLS = Table("controls.parquet", Zone.RECORDS, open_columns="each control")
CLASSES = Table("classes.parquet", Zone.RECORDS, open_columns="the class that a tool gave")
SHOWN = Table("shown.parquet", Zone.RECORDS, open_columns="what a packet’s reviewers saw")
LEFT_ANSWERS = Table(
    "left_answers.parquet",
    Zone.RECORDS,
    columns="reason stratum period left_out",
    open_columns="the units and the answers of rows that were left out",
)
LEFT_OUT = Table(
    "left_out.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    row="rows of the export that share a reason, job, period and cell",
    columns={
        "reason": "Why they are not in the audit.",
        **meanings.STRATUM,
        **meanings.PERIOD,
        "left_out": "How many applications they are.",
    },
)
NAMES = Table("names.parquet", Zone.RECORDS, open_columns="names and contact details")
CELLS = Table("cells.parquet", Zone.RECORDS, by_group=True)
COHORT_RATES = Table(
    "cohort_rates.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    row="a cell’s rate at a stage in one cohort",
    columns={
        "cohort": "Its name in the config.",
        **RAW_RATES.meanings,
    },
)

RECONCILIATION = Model("reconciliation.json", Zone.RESTRICTED, kind=Reconciliation)
SCOPE = Model("scope.json", Zone.RESTRICTED, kind=Scope)
TAXONOMY = Model("taxonomy.json", Zone.RESTRICTED, delivered=True, kind=Taxonomy)
RECODINGS = Model("recodings.json", Zone.RESTRICTED, kind=Recodings)
COHORT_ACCOUNTS = Model("cohort_accounts.json", Zone.RESTRICTED, kind=CohortAccounts)
