# Written from audit/analyses/screener/text/rules.py by python -m audit.runs.rule_files.


rule probe_text:
    """Find what the résumé text gives away, and what recurs among those still rejected."""

    # Needs screener.text.
    input:
        screened=audit.input("prepare_screener/screened.parquet"),
        cells=audit.input("map_taxonomy/cells.parquet"),
        labels=audit.input("join_labels/labels.parquet"),
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        people=audit.input("ingest/people.parquet"),
        screener_inputs=audit.input("prepare_screener/screener_inputs.parquet"),
        rescored=audit.input("rescore/rescored.parquet"),
        receipts=audit.receipts("probe_text"),
    output:
        text_summary=audit.output("probe_text/text_summary.json"),
        text_cells=audit.output("probe_text/text_cells.parquet"),
        text_recovery=audit.output("probe_text/text_recovery.parquet"),
        text_terms=audit.output("probe_text/text_terms.parquet"),
        text_recurring=audit.output("probe_text/text_recurring.parquet"),
        receipt=audit.output("probe_text/receipt.json"),
    log:
        audit.log("probe_text"),
    priority: audit.priority("probe_text")
    threads: 1
    resources:
        mem_mb=4000,
    params:
        settings=audit.settings(
            "screener",
            "screener_has_labels",
            "id",
            "decimal_mark",
            "seed",
        ),
    shell:
        audit.command("probe_text")


rule mask_terms:
    """Decide everyone again with the telling terms cut from their résumés."""

    # Needs screener.text.
    input:
        people=audit.input("ingest/people.parquet"),
        screened=audit.input("prepare_screener/screened.parquet"),
        screener_inputs=audit.input("prepare_screener/screener_inputs.parquet"),
        neutral_inputs=audit.input("prepare_screener/neutral_inputs.parquet"),
        surrogate_pickle=audit.input("prepare_screener/surrogate.pickle"),
        screener_summary=audit.input("prepare_screener/screener_summary.json"),
        cells=audit.input("map_taxonomy/cells.parquet"),
        labels=audit.input("join_labels/labels.parquet"),
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        text_terms=audit.input("probe_text/text_terms.parquet"),
        text_recurring=audit.input("probe_text/text_recurring.parquet"),
        changed_records=audit.input("rescore/changed_records.parquet"),
        ablation=audit.input("compare_ablation/ablation.parquet"),
        screener_agreement=audit.input("compare_ablation/screener_agreement.parquet"),
        receipts=audit.receipts("mask_terms"),
    output:
        masking_summary=audit.output("mask_terms/masking_summary.json"),
        masked_ablation=audit.output("mask_terms/masked_ablation.parquet"),
        masked_changes=audit.output("mask_terms/masked_changes.parquet"),
        receipt=audit.output("mask_terms/receipt.json"),
    log:
        audit.log("mask_terms"),
    priority: audit.priority("mask_terms")
    threads: 1
    resources:
        mem_mb=4000,
    params:
        settings=audit.settings(
            "screener",
            "screened_stage",
            "screener_has_labels",
            "impact_reference",
            "seed",
        ),
    shell:
        audit.command("mask_terms")
