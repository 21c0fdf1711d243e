"""What a restricted document may read: results, and never a record of one person."""

from audit.engine.declarations import Artifact, Zone, artifacts_of


def aggregates_of(packages: tuple[str, ...]) -> tuple[Artifact, ...]:
    made = artifacts_of(packages)
    return tuple(each for each in made if each.is_data and each.zone is not Zone.RECORDS)
