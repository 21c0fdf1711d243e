"""The sizes past which an input is refused. Each is well above real use."""

from typing import Final

ROWS: Final = 25_000_000
FIELD_CHARACTERS: Final = 1_000_000
LABEL_CHARACTERS: Final = 200
LEVELS: Final = 250
CELLS: Final = 100_000
STRATA: Final = 100_000
STRATA_AS_UNITS: Final = 100
UNITS: Final = 20_000
PEOPLE_IN_A_ROW: Final = 1_000_000_000
UNPACKED_BYTES: Final = 4_000_000_000
