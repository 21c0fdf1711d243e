# Written from audit/analyses/disclosure/rules.py by python -m audit.runs.rule_files.


rule check_typed_ids:
    """Check text for the public for ids, names, contact details and rare labels."""

    # Needs something to publish.
    input:
        people=audit.input("ingest/people.parquet"),
        names=audit.input("ingest/names.parquet"),
        breakdown=audit.input("ingest/breakdown.parquet"),
        counts=audit.input("count_cells/counts.parquet"),
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        scope=audit.input("ingest/scope.json"),
        action_status=audit.input("evaluate_actions/action_status.json"),
        receipts=audit.receipts("check_typed_ids"),
    output:
        typed_texts=audit.output("check_typed_ids/typed_texts.json"),
        receipt=audit.output("check_typed_ids/receipt.json"),
    log:
        audit.log("check_typed_ids"),
    priority: audit.priority("check_typed_ids")
    threads: 1
    resources:
        mem_mb=2000,
    params:
        settings=audit.settings(
            "name",
            "auditor",
            "employer",
            "only",
            "id",
            "count",
            "stage_names",
            "group_rules",
            "disclosure",
            "ll144",
        ),
    shell:
        audit.command("check_typed_ids")


rule disclose:
    """Protect the counts, and make the release from them."""

    # Needs disclosure.brief or ll144.publish.
    input:
        counts=audit.input("count_cells/counts.parquet"),
        repeats=audit.input("count_cells/repeats.parquet"),
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        scope=audit.input("ingest/scope.json"),
        raw_rates=audit.input("estimate_rates/raw_rates.parquet"),
        findings=audit.input("findings/findings.json"),
        label_summary=audit.input("join_labels/label_summary.json"),
        screener_traces=audit.input("trace_screener/screener_traces.json"),
        screener_summary=audit.input("prepare_screener/screener_summary.json"),
        action_status=audit.input("evaluate_actions/action_status.json"),
        re_review_totals=audit.input("list_re_reviews/re_review_totals.json"),
        typed_texts=audit.input("check_typed_ids/typed_texts.json"),
        ll144_summary=audit.input("ll144/ll144_summary.json"),
        ll144_categories=audit.input("ll144/ll144_categories.parquet"),
        earlier_releases=audit.input("open_previous/earlier_releases"),
        breakdown_counts=audit.input("count_breakdown/breakdown_counts.parquet"),
        breakdown_repeats=audit.input("count_breakdown/breakdown_repeats.parquet"),
        receipts=audit.receipts("disclose"),
    output:
        release=audit.output("disclose/release.json"),
        disclosure_check=audit.output("disclose/disclosure_check.json"),
        disclosure_bounds=audit.output("disclose/disclosure_bounds.parquet"),
        receipt=audit.output("disclose/receipt.json"),
    log:
        audit.log("disclose"),
    priority: audit.priority("disclose")
    threads: 1
    resources:
        mem_mb=4000,
    params:
        settings=audit.settings(
            "name",
            "simulated",
            "date",
            "auditor",
            "employer",
            "paper",
            "disclosure",
            "group_rules",
            "labelled_stage",
            "ll144",
            "by",
            "count",
            "duplicates",
            "cohort_rows",
            "has_only_swaps",
        ),
    shell:
        audit.command("disclose")
