import pytest

from audit.config.model import AuditConfig
from audit.config.settings import restore_settings
from audit.engine.declarations import Table, Zone

TABLE = Table("t.parquet", Zone.RESTRICTED, columns="stage rate", optional="low", by_group=True)


@pytest.mark.parametrize(
    ("written", "fault"),
    [(["stage", "race"], r"lacks the columns \['rate'\]"), (["stage", "rate", "x"], r"\['x'\]")],
)
def test_a_table_must_have_its_declared_columns_and_no_others(written, fault):
    TABLE.check(["stage", "race", "rate", "low"], ["race"])
    with pytest.raises(ValueError, match=fault):
        TABLE.check(written, ["race"])


def test_a_rule_cannot_read_a_setting_that_was_not_hashed():
    config = restore_settings({"seed": 3, "stage_names": ["screen"]})
    assert isinstance(config, AuditConfig)
    assert (config.seed, config.stage_names) == (3, ["screen"])
    for name in ("simulated", "stages", "group_names"):
        with pytest.raises(AttributeError):
            getattr(config, name)


@pytest.mark.parametrize("given", [{"columns": {"a": "A."}}, {"row": "a cell", "columns": "a"}])
def test_a_delivered_table_must_be_described(given):
    with pytest.raises(TypeError, match="each column a meaning"):
        Table("t.parquet", Zone.RESTRICTED, delivered=True, **given)
