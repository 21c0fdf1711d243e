"""What the reports know about the labels: where they came from and whether they can be used."""

from typing import Literal

from pydantic import BaseModel

from audit.engine import meanings
from audit.engine.declarations import Artifact, Model, Table, Zone

type Provenance = Literal["packet", "attested", "unknown"]
type Weighting = Literal["none", "packet", "cell", "outcome"]
type WithheldFor = Literal["coverage", "returns", "disagreements", "fractions"]


class Coverage(BaseModel, frozen=True):
    """The people with one outcome at the labelled stage, by label."""

    qualified: int
    unqualified: int
    unresolved: int
    unreviewed: int

    @property
    def labelled(self) -> int:
        return self.qualified + self.unqualified

    @property
    def reviewed(self) -> int:
        return self.labelled + self.unresolved

    @property
    def people(self) -> int:
        return self.reviewed + self.unreviewed


class Blinding(BaseModel, frozen=True):
    """How well the words in a wave's sheets tell each secret, as an AUC on held-out people.

    None stands for too few people to say.
    """

    outcome: float | None
    groups: dict[str, float | None]
    """For each group, that of the label which is told best."""


class Draw(BaseModel, frozen=True):
    """How a packet was drawn."""

    seed: int
    per_cell: int | None
    """The size of an even first draw, unless a budget set it."""

    budget: int | None
    for_questions: bool = False
    population: int
    drawn: int
    waves: list[int]
    """How many were drawn in each."""

    shown: list[str]
    names_removed: bool
    blinding: list[Blinding | None] = []
    """For each wave. Keys before format 3 have no measure."""

    rubric_sha256: str
    same_population: bool
    """Whether the audit has the very applicants that the packet was drawn from."""


class Allowance(BaseModel, frozen=True):
    """The share of the unqualified who may have been labelled qualified."""

    basis: Literal["measured", "stated", "assumed"]
    least: float
    rate: float
    """The most that is plausible, which a false-negative finding must survive."""

    measured_apart: list[str]
    """Labels whose holders have a rate of their own."""


class LabelSummary(BaseModel, frozen=True):
    stage: str
    source: Literal["reviews", "column"]
    provenance: Provenance
    selected: Coverage
    rejected: Coverage
    undecided: int
    """People with a review and no decision at the stage, who are in no rate."""

    unmatched: int
    """Reviewed ids that belong to nobody in the audited population."""

    unmatched_places: list[str]
    """The file and row of the first few."""

    unrepresented: int
    """People with a decision in whose cell nobody has a label."""

    weighting: Weighting
    """Where weights come from: the packet's key, each cell's reviewed share, or known fractions."""

    weighted: bool
    """Whether rates are estimates, and not quotients of the labels counted."""

    assisted: bool
    """Whether a model of the labels sharpened them."""

    allowance: Allowance
    withheld_for: WithheldFor | None
    withheld: str | None
    """Why rates that need labels are withheld, and the remedy. It holds counts: not for release."""

    draw: Draw | None

    @property
    def labelled(self) -> int:
        return self.selected.labelled + self.rejected.labelled

    @property
    def unresolved(self) -> int:
        return self.selected.unresolved + self.rejected.unresolved

    @property
    def usable(self) -> bool:
        return bool(self.labelled and not self.withheld)

    @property
    def decided(self) -> int:
        return self.selected.people + self.rejected.people


class ReviewSummary(BaseModel, frozen=True):
    """The review as the adjudication saw it, before any join."""

    reviewers: int
    verdicts: int
    blank: int
    """Rows with no verdict."""

    repeated: int
    """Rows that repeat a reviewer's verdict, and count once."""

    cases: int
    single: int
    """Cases with one verdict."""

    disagreements: int
    ruled: int
    unresolved: int
    overruled: int
    """Cases with no disagreement, where a ruling says the opposite and stands."""

    stray_rulings: int
    """Rulings on cases that nobody reviewed. They label nobody."""

    notes: list[str] = []
    """What was hidden in the files, or passed over."""


VERDICTS = Table("verdicts.parquet", Zone.RECORDS, columns="id yes no file line first_says label")

VOTES = Table("votes.parquet", Zone.RECORDS, columns="id reviewer yes")

LABELS = Table(
    "labels.parquet",
    Zone.RECORDS,
    columns="label weight qualified unqualified corrected least_error most_error",
)

REVIEWERS = Table(
    "reviewers.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    row="a reviewer, over all cases or those with one label",
    columns={
        **meanings.VIEW,
        "reviewer cases": "Who, and how many cases they read.",
        "false_qualified false_unqualified": (
            "Estimates of how often they pass the unqualified, and fail the qualified."
        ),
        "disputes said_no": (
            "Cases on which reviewers differed, and those of them that this one failed."
        ),
        "p_adjusted harsher": (
            "A test that they fail this label more often than others in disputes, and whether it "
            "shows so."
        ),
    },
)

CORRECTED_RATES = Table(
    "corrected_rates.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    row="a cell’s false-negative rate",
    columns={
        **meanings.STAGE,
        **meanings.VIEW,
        "numerator denominator": (
            "Those labelled qualified who were rejected, and all labelled qualified."
        ),
        **meanings.RATE,
        "corrected corrected_low corrected_high": (
            "The rate less reviewers’ plausible errors. Its interval takes in the least and the "
            "most of them."
        ),
        "qualified_share others_qualified_share": (
            "The share labelled qualified, in the cell and among others."
        ),
        "selection_rate others_selection_rate": "The share selected, in the cell and among others.",
        "labels_in_doubt": (
            "Whether the cell is labelled qualified clearly less often, though it is selected "
            "about as often."
        ),
    },
)

LABEL_COVERAGE = Table(
    "label_coverage.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    row="a finest cell at the labelled stage",
    columns={
        "selected selected_reviewed": "Those selected, and how many of them were reviewed.",
        "rejected rejected_reviewed": "The same for those rejected.",
        "unresolved labelled_people": (
            "Those reviewed whose disagreement has no ruling, and those with a label."
        ),
        "weight": "How many applications a label stands for, on average.",
    },
)

AGREEMENT = Table(
    "agreement.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    row="everyone, or the cases with one label",
    columns={
        **meanings.VIEW,
        "pairs unpaired": "Cases with two or more verdicts, and with one.",
        "agreed agreement": "Cases on which reviewers were unanimous, and that as a share.",
        "alpha kappa": (
            "Krippendorff’s alpha and, with two reviewers, Cohen’s kappa. 0 is chance, and 1 is "
            "perfect."
        ),
        **meanings.STATUS,
    },
)

REVIEW_SUMMARY = Model("review_summary.json", Zone.RESTRICTED, kind=ReviewSummary)
LABEL_SUMMARY = Model("label_summary.json", Zone.RESTRICTED, kind=LabelSummary)
DISAGREEMENTS_XLSX = Artifact("disagreements.xlsx", Zone.RECORDS, delivered=True)
