# Written from audit/analyses/intake/rules.py by python -m audit.runs.rule_files.


rule ingest:
    """Read the export, and split it into groups, outcomes and features."""
    input:
        receipts=audit.receipts("ingest"),
    output:
        people=audit.output("ingest/people.parquet"),
        answers=audit.output("ingest/answers.parquet"),
        outcomes=audit.output("ingest/outcomes.parquet"),
        scores=audit.output("ingest/scores.parquet"),
        thresholds=audit.output("ingest/thresholds.parquet"),
        features=audit.output("ingest/features.parquet"),
        label_answers=audit.output("ingest/label_answers.parquet"),
        breakdown=audit.output("ingest/breakdown.parquet"),
        reasons=audit.output("ingest/reasons.parquet"),
        controls=audit.output("ingest/controls.parquet"),
        classes=audit.output("ingest/classes.parquet"),
        shown=audit.output("ingest/shown.parquet"),
        left_answers=audit.output("ingest/left_answers.parquet"),
        names=audit.output("ingest/names.parquet"),
        reconciliation=audit.output("ingest/reconciliation.json"),
        scope=audit.output("ingest/scope.json"),
        receipt=audit.output("ingest/receipt.json"),
    log:
        audit.log("ingest"),
    priority: audit.priority("ingest")
    threads: 1
    resources:
        mem_mb=4000,
    params:
        settings=audit.settings(
            "applicants",
            "sheet",
            "hidden_rows",
            "encoding",
            "source",
            "id",
            "demographics",
            "count",
            "only",
            "period",
            "duplicates",
            "date_order",
            "time_zone",
            "decimal_mark",
            "person",
            "strata",
            "by",
            "breakdown",
            "group_rules",
            "stages",
            "progress",
            "status_history",
            "cohort_rows",
            "groups_optional",
            "has_only_swaps",
            "reasons",
            "controls",
            "label_columns",
            "feature_columns",
            "class_columns",
            "reviewed_columns",
            "name_columns",
        ),
    shell:
        audit.command("ingest")


rule map_taxonomy:
    """Turn each applicant's answers into a cell."""
    input:
        people=audit.input("ingest/people.parquet"),
        answers=audit.input("ingest/answers.parquet"),
        left_answers=audit.input("ingest/left_answers.parquet"),
        controls=audit.input("ingest/controls.parquet"),
        scope=audit.input("ingest/scope.json"),
        receipts=audit.receipts("map_taxonomy"),
    output:
        cells=audit.output("map_taxonomy/cells.parquet"),
        left_out=audit.output("map_taxonomy/left_out.parquet"),
        taxonomy=audit.output("map_taxonomy/taxonomy.json"),
        recodings=audit.output("map_taxonomy/recodings.json"),
        receipt=audit.output("map_taxonomy/receipt.json"),
    log:
        audit.log("map_taxonomy"),
    priority: audit.priority("map_taxonomy")
    threads: 1
    resources:
        mem_mb=2000,
    params:
        settings=audit.settings(
            "group_rules",
            "all_views",
            "views_by_place",
            "reference",
            "question_rules",
        ),
    shell:
        audit.command("map_taxonomy")


rule count_cohorts:
    """Count targeted recruits and test panels, apart from the applicants."""

    # Needs a cohorts section.
    input:
        receipts=audit.receipts("count_cohorts"),
    output:
        cohort_rates=audit.output("count_cohorts/cohort_rates.parquet"),
        cohort_accounts=audit.output("count_cohorts/cohort_accounts.json"),
        receipt=audit.output("count_cohorts/receipt.json"),
    log:
        audit.log("count_cohorts"),
    priority: audit.priority("count_cohorts")
    threads: 1
    resources:
        mem_mb=4000,
    params:
        settings=audit.settings(
            "applicants",
            "sheet",
            "hidden_rows",
            "encoding",
            "source",
            "id",
            "demographics",
            "count",
            "only",
            "period",
            "duplicates",
            "date_order",
            "time_zone",
            "decimal_mark",
            "person",
            "strata",
            "by",
            "breakdown",
            "group_rules",
            "stages",
            "progress",
            "status_history",
            "cohort_rows",
            "groups_optional",
            "has_only_swaps",
            "reasons",
            "controls",
            "cohorts",
            "all_views",
            "reference",
            "impact_reference",
        ),
    shell:
        audit.command("count_cohorts")
