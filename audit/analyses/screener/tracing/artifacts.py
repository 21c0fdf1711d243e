"""What this folder's rules make."""

from audit.analyses.screener.artifacts import ScreenerTraces
from audit.engine.declarations import Model, Zone

SCREENER_TRACES = Model("screener_traces.json", Zone.RESTRICTED, kind=ScreenerTraces)
