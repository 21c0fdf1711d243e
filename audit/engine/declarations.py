"""How a rule, and the artifacts that it makes, are declared."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from importlib import import_module
from pathlib import Path, PurePath

from pydantic import BaseModel

from audit.config.model import AuditConfig


class Zone(StrEnum):
    RECORDS = "records"
    """One row a person."""

    RESTRICTED = "restricted"
    """Exact aggregates."""

    PUBLIC = "public"


@dataclass(frozen=True, eq=False)
class Artifact:
    """A file or folder that a rule makes. Code that reads or writes it is handed this object."""

    file: str
    zone: Zone
    delivered: bool = False
    """Whether the auditor gets a copy in the output folder. Tables are delivered as CSV."""

    delivered_as: str = ""
    """The copy's name, where another artifact has the same stem."""

    @property
    def name(self) -> str:
        """Tables and models go by their stem, and anything else by its file name."""
        return self.file.removesuffix(".parquet").removesuffix(".json")

    @property
    def is_folder(self) -> bool:
        return not PurePath(self.file).suffix

    @property
    def is_data(self) -> bool:
        return self.file.endswith((".parquet", ".json"))

    @property
    def destination(self) -> PurePath:
        """Where the delivered copy goes, within the output folder."""
        file = self.delivered_as or self.file.replace(".parquet", ".csv")
        if self.zone is Zone.PUBLIC:
            return PurePath("public", file)
        if self.zone is Zone.RECORDS:
            return PurePath("restricted", "records", file)
        return PurePath("restricted", "tables" if file.endswith(".csv") else "", file)


@dataclass(frozen=True, eq=False)
class Model[Kind: BaseModel](Artifact):
    """A JSON file that holds one object."""

    kind: type[Kind] = field(kw_only=True)


@dataclass(frozen=True, eq=False)
class Table(Artifact):
    """An artifact with declared columns. Lists of names are written with spaces between them."""

    row: str = ""
    """What one row is."""

    columns: Mapping[str, str] | str = ""
    """Names, with what they hold. The names alone will do if it is not delivered."""

    optional: Mapping[str, str] | str = ""
    """Columns that only some audits have."""

    by_group: bool = False
    """Whether it also has columns named for the config's groups."""

    open_columns: str = ""
    """What its other columns are, if the auditor's data or settings name them."""

    @property
    def fixed_names(self) -> list[str]:
        return [*_names(self.columns), *_names(self.optional)]

    @property
    def meanings(self) -> dict[str, str]:
        parts = (part for part in (self.columns, self.optional) if not isinstance(part, str))
        return {names: meaning for part in parts for names, meaning in part.items()}

    def __post_init__(self) -> None:
        if self.delivered and not (self.row and _names(self.meanings) == self.fixed_names):
            raise TypeError(f"{self.file} is delivered: give it a row, and each column a meaning")

    def check(self, written: Collection[str], groups: Iterable[str]) -> None:
        allowed = {*self.fixed_names, *(groups if self.by_group else ())}
        missing = [name for name in _names(self.columns) if name not in written]
        extra = [] if self.open_columns else [name for name in written if name not in allowed]
        if missing or extra:
            raise ValueError(f"{self.file} lacks the columns {missing}, and has undeclared {extra}")


def _names(columns: Mapping[str, str] | str) -> list[str]:
    return (columns if isinstance(columns, str) else " ".join(columns)).split()


@dataclass(frozen=True)
class Rule:
    """A rule of the workflow."""

    name: str
    purpose: str
    makes: tuple[Artifact, ...]
    reads: tuple[Artifact, ...] = ()
    """Those whose rule is off are left out."""

    settings: str = ""
    """Fields or properties of the config, between spaces. A path is hashed by its content."""

    when: Callable[[AuditConfig], object] = lambda config: True
    requires: str = ""
    """What a config needs for `when` to hold, as in "a screener section"."""

    describes_run: bool = False
    """Whether it is told the versions of the libraries behind the whole run."""

    imports_by_name: tuple[str, ...] = ()
    """Modules that it loads with no import statement, and that its hash must cover."""

    imports_late: Callable[[AuditConfig], Iterable[str]] = lambda config: ()
    """Slow modules that it imports only for some configs, and that can be loaded beforehand."""

    threads: int = 1
    starts_first: bool = False
    """For a rule that is slow, or that a slow one waits for."""

    memory_mb: int = 1000

    package: str = ""
    """The folder that declares it, as a dotted name. `rules_in` fills in this and the rest."""

    script: str = ""
    function: str = ""
    """The module, and the function in it, that carry it out."""

    @property
    def modules(self) -> tuple[str, ...]:
        """What its process imports."""
        return ("audit.engine.runner", f"{self.package}.rules", self.script, *self.imports_by_name)

    @property
    def code(self) -> tuple[str, ...]:
        """Where the code that it uses starts."""
        step = f"{self.script}.{self.function}"
        return tuple(step if name == self.script else name for name in self.modules)


def rules_in(package: str) -> list[Rule]:
    """Load a folder's rules. Each runs its namesake in `steps.py`, or `run` in `steps/NAME.py`."""
    rules: tuple[Rule, ...] = import_module(f"{package}.rules").RULES
    steps = f"{package}.steps"
    if has_file(package, "steps.py"):
        return [replace(r, package=package, script=steps, function=r.name) for r in rules]
    return [replace(r, package=package, script=f"{steps}.{r.name}", function="run") for r in rules]


def has_file(package: str, name: str) -> bool:
    return Path(import_module(package).__path__[0], name).is_file()


def artifacts_of(packages: Iterable[str]) -> list[Artifact]:
    return [made for package in packages for rule in rules_in(package) for made in rule.makes]
