"""Settings for qualification labels and the blinded review that produces them."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from audit.cells import fold
from audit.config.base import ConfigPath, ConfigSection, OrPercent, Text, Words
from audit.config.intake.settings import IntakeSettings
from audit.config.masking import Masking
from audit.errors import suggest

Fraction = Annotated[float, Field(gt=0, le=1), OrPercent]
Paths = Annotated[
    list[ConfigPath], BeforeValidator(lambda given: given if isinstance(given, list) else [given])
]


class Sampled(ConfigSection):
    selected: Fraction
    """The share of those who passed the stage that was drawn at random, as 0.1 or 10%."""

    rejected: Fraction
    """The share of those rejected at the stage that was drawn at random."""


class Packet(Masking):
    show: Annotated[Words, Field(min_length=1)]
    """The only columns of the export that reviewers see."""

    reviewers: Annotated[Words, Field(min_length=1)] = ["Reviewer A", "Reviewer B"]
    """One sheet is written for each."""

    per_cell: Annotated[int, Field(ge=2)] = 100
    """How many applications to draw from each cell. A cell under 30 is always taken whole."""

    budget: Annotated[int, Field(ge=1)] | None = None
    """How many applications to have reviewed in all, from 30. It replaces `per_cell`: they are
    drawn in waves, and later waves go where a label counts most. `--budget` overrides it."""

    waves: Annotated[int, Field(ge=1, le=10)] = 3
    """How many waves a budget is spent in."""

    reviews_each: Annotated[int, Field(ge=1)] = 2
    """How many reviewers read each application. Any more reviewers share the work."""

    harmless: Words = []
    """Shown columns, or words in them, that `packet` suspects of giving away an identity or an
    outcome, and that you have checked. The id, group, stage and score columns are never shown."""

    @field_validator("reviewers")
    @classmethod
    def _named_once_each(cls, reviewers: list[str]) -> list[str]:
        if len(set(map(fold, reviewers)) - {""}) < len(reviewers):
            raise ValueError("give each reviewer a name of their own.")
        return reviewers


class VerdictWords(ConfigSection):
    qualified: Words = []
    """The values that mean qualified. By default Qualified, Yes, True, 1 and the like."""

    unqualified: Words = []
    """The values that mean not qualified. By default Not qualified, No, False, 0 and the like.
    Add `""` if a blank in `column` means that."""

    unreviewed: Words = []
    """The values that mean no verdict, besides a blank, N/A and Not reviewed."""

    @model_validator(mode="after")
    def _one_meaning_each(self) -> Self:
        yes, no, neither = (
            set(map(fold, words)) for words in (self.qualified, self.unqualified, self.unreviewed)
        )
        if twice := yes & no | (yes | no) & neither:
            raise ValueError(f'"{min(twice)}" is listed with two meanings. Keep one of them.')
        return self


class ReviewLayout(VerdictWords):
    verdict_columns: Words = []
    """The headers of the columns of verdicts in `reviews`, if they are not the usual ones. Where a
    file has several, each is one reviewer's."""

    ignored_columns: Words = []
    """Columns in the reviews that look like verdicts and are not, such as a yes or no on one part
    of the rubric."""


class Qualification(ReviewLayout):
    stage: Text
    """The stage whose decisions the labels are set against."""

    rubric: ConfigPath | None = None
    """A text file saying what counts as qualified. Review sheets and the appendix carry it."""

    reviews: Paths = []
    """Reviewers' verdicts (id, reviewer, verdict) or returned packet sheets: a file, a list of
    files or a folder."""

    adjudications: Paths = []
    """Rulings on disagreements (id, verdict): a file, a list of files or a folder."""

    column: Text | None = None
    """A column of the export that holds labels already. Use it in place of `reviews`."""

    packet: Packet | None = None
    """What `hiring-audit packet` draws."""

    key: ConfigPath | None = None
    """The key that `packet` wrote, which links the returned sheets to applicants."""

    attestation: Text | None = None
    """For labels made without a packet: who attests that they were made without sight of outcomes
    or groups, and how. The appendix prints it. Without it the labels' origin is unknown."""

    sampled: Sampled | None = None
    """The known sampling fractions, where the chance of review depended on the outcome."""

    label_error: Annotated[float, Field(ge=0, le=0.4), OrPercent] | None = None
    """The most of the unqualified who could have been labelled qualified, as 0.05 or 5%. A
    false-negative finding must survive it. By default it is measured from the reviewers'
    disagreements or, with too few of those, taken as 10%. Use 0 for labels that are facts."""

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if self.column and (self.reviews or self.key or self.adjudications):
            raise ValueError(
                "labels come from column or from reviews, with their key and adjudications. "
                "Remove one of the two."
            )
        if not (self.column or self.reviews or self.packet):
            raise ValueError(
                "say where the labels come from. Add reviews (a file of verdicts), column (labels "
                "in the export) or packet (to draw a blinded review)."
            )
        if not self.column and "" in (*self.qualified, *self.unqualified):
            raise ValueError('in reviews a blank is always no verdict. Remove "" from the list.')
        if self.adjudications and not self.reviews:
            raise ValueError("adjudications settle disagreements between reviews. Add reviews.")
        if self.key and self.sampled:
            raise ValueError("the key already records how the sample was drawn. Remove sampled.")
        return self


class LabelSettings(IntakeSettings):
    qualification: Qualification | None = None
    """Who was qualified, judged apart from the screen. Turns on false-negative rates."""

    @model_validator(mode="after")
    def _labels_fit_the_export(self) -> Self:
        if not (labels := self.qualification):
            return self
        if labels.stage not in self.stages:
            raise ValueError(
                f'qualification.stage: there is no stage "{labels.stage}".'
                f"{suggest(labels.stage, self.stages)} The stages are {', '.join(self.stages)}."
            )
        if (labels.reviews or labels.packet) and (self.count or not self.id):
            raise ValueError(
                "qualification: reviews are joined by id, one row an application. Set id and "
                "remove count, or put the labels in the export and name their column."
            )
        return self

    @property
    def labelled_stage(self) -> str | None:
        """None without labels, as when a packet is planned and no reviews are named yet."""
        labels = self.qualification
        return labels.stage if labels and (labels.column or labels.reviews) else None

    @property
    def label_columns(self) -> list[str]:
        """Columns of the export that hold labels."""
        return [column] if self.qualification and (column := self.qualification.column) else []

    @property
    def review_paths(self) -> list[Path]:
        return self.qualification.reviews if self.qualification else []

    @property
    def ruling_paths(self) -> list[Path]:
        return self.qualification.adjudications if self.qualification else []

    @property
    def rubric_file(self) -> Path | None:
        return self.qualification.rubric if self.qualification else None

    @property
    def packet_key(self) -> Path | None:
        return self.qualification.key if self.qualification else None

    @property
    def packet_columns(self) -> list[str]:
        return labels.packet.show if (labels := self.qualification) and labels.packet else []

    @property
    def reviewed_columns(self) -> list[str]:
        """Columns of the export to compare with what a packet's reviewers saw."""
        return self.packet_columns if self.packet_key and self.review_paths else []

    @property
    def sampled_fractions(self) -> Sampled | None:
        return self.qualification.sampled if self.qualification else None

    @property
    def stated_label_error(self) -> float | None:
        return self.qualification.label_error if self.qualification else None

    @property
    def labels_attested(self) -> bool:
        return bool(self.qualification and self.qualification.attestation)

    @property
    def verdict_words(self) -> ReviewLayout:
        if not self.qualification:
            return ReviewLayout()
        return ReviewLayout(**self.qualification.model_dump(include=set(ReviewLayout.model_fields)))
