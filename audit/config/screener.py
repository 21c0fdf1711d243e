"""Settings for re-scoring applicants without proxy features."""

from audit.config.base import Section, Text, Words
from audit.config.labels import LabelSettings


class Screener(Section):
    stage: Text
    model: Text = "surrogate"
    features: Words
    proxies: dict[str, Words] = {}
    text: Text | None = None


class ScreenerSettings(LabelSettings):
    screener: Screener | None = None

    @property
    def feature_columns(self) -> list[str]:
        """Columns of the export that the screener's rules read."""
        if not self.screener:
            return []
        return [*self.screener.features, *filter(None, [self.screener.text])]
