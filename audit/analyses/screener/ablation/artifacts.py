"""What this folder's rules make."""

from audit.engine.declarations import Table, Zone

RESCORED = Table("rescored.parquet", Zone.RECORDS, open_columns="each scenario")

CHANGED_RECORDS = Table(
    "changed_records.parquet",
    Zone.RECORDS,
    delivered=True,
    columns="id scenario before after",
)

_OF_A_RATE = """
    denominator before_numerator before before_low before_high after_numerator after after_low
    after_high change change_low change_high compared_with gap_before gap_before_low
    gap_before_high gap_after gap_after_low gap_after_high ratio_before ratio_after
    gap_change_low gap_change_high effect
"""
_SELECTION, _FNR = (" ".join(f"{m}_{n}" for n in _OF_A_RATE.split()) for m in ("selection", "fnr"))

ABLATION = Table(
    "ablation.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    columns=f"""
        scenario view applicants changed newly_selected newly_rejected {_SELECTION}
        impact_ratio_before impact_ratio_after sparse status withheld
    """,
    optional=f"qualified_newly_selected qualified_newly_rejected {_FNR} fnr_weighted",
)

SCREENER_AGREEMENT = Table(
    "screener_agreement.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    columns="""
        view applicants agreed model_selects_rejected model_rejects_selected agreement low high
        poor recorded_gap unexplained unexplained_low unexplained_high is_unexplained mistakable
        status
    """,
)
