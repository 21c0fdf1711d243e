"""Settings for taking personal details out of text, which sheets and probes have alike."""

from audit.config.base import ConfigSection, Text, Words


class Masking(ConfigSection):
    name_columns: Words = []
    """Columns with the applicant's own name, which is taken out of the text that is sent. Usual
    headers, such as Name and Last Name, are found without being listed."""

    find_names: bool = True
    """Whether a model looks for other names in the text that is sent. If false, they stay."""

    name_model: Text | None = None
    """A folder with a saved DistilBERT named-entity model, to use in place of the download."""

    not_names: Words = []
    """Words that are taken for a name or a link and should stay, such as Jenkins or Amazon.com.
    In review sheets, the rubric's own words stay without being listed."""

    mask: Words = []
    """More words or phrases to mask in the text that is sent, in any case."""

    omit: Words = []
    """Words or phrases whose whole sentence is left out of the text that is sent, with no mark."""
