"""Places in an output folder. An archive's payload has the same ones."""

from typing import Final

FOLDERS: Final = ("public", "restricted")
MANIFEST: Final = "restricted/manifest.json"
CONFIG: Final = "restricted/config.yaml"
COUNTS: Final = "restricted/tables/counts.csv"
TAXONOMY: Final = "restricted/taxonomy.json"
EARLIER_RUNS: Final = "earlier-runs"
LAST_ARCHIVE: Final = "last-archive"
RECORDS: Final = "restricted/records/"
