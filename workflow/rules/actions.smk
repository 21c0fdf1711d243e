# Written from audit/analyses/actions/rules.py by python -m audit.runs.rule_files.


rule list_re_reviews:
    """List the rejections that are owed a fresh human review, with the reason for each."""
    input:
        people=audit.input("ingest/people.parquet"),
        outcomes=audit.input("ingest/outcomes.parquet"),
        labels=audit.input("join_labels/labels.parquet"),
        changed_records=audit.input("rescore/changed_records.parquet"),
        screener_summary=audit.input("prepare_screener/screener_summary.json"),
        receipts=audit.receipts("list_re_reviews"),
    output:
        re_review=audit.output("list_re_reviews/re_review.parquet"),
        re_review_totals=audit.output("list_re_reviews/re_review_totals.json"),
        receipt=audit.output("list_re_reviews/receipt.json"),
    log:
        audit.log("list_re_reviews"),
    priority: audit.priority("list_re_reviews")
    threads: 1
    resources:
        mem_mb=2000,
    params:
        settings=audit.settings("labelled_stage"),
    shell:
        audit.command("list_re_reviews")


rule evaluate_actions:
    """Run each action's verification test, and draft entries for findings that have none."""
    input:
        findings=audit.input("findings/findings.json"),
        counts=audit.input("count_cells/counts.parquet"),
        repeats=audit.input("count_cells/repeats.parquet"),
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        people=audit.input("ingest/people.parquet"),
        cells=audit.input("map_taxonomy/cells.parquet"),
        outcomes=audit.input("ingest/outcomes.parquet"),
        labels=audit.input("join_labels/labels.parquet"),
        breakdown=audit.input("ingest/breakdown.parquet"),
        receipts=audit.receipts("evaluate_actions"),
    output:
        action_status=audit.output("evaluate_actions/action_status.json"),
        actions_draft_yaml=audit.output("evaluate_actions/actions_draft.yaml"),
        receipt=audit.output("evaluate_actions/receipt.json"),
    log:
        audit.log("evaluate_actions"),
    priority: audit.priority("evaluate_actions")
    threads: 1
    resources:
        mem_mb=2000,
    params:
        settings=audit.settings(
            "actions",
            "breakdown",
            "date",
            "stage_names",
            "labelled_stage",
        ),
    shell:
        audit.command("evaluate_actions")
