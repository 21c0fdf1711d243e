# Written from audit/analyses/screener/ablation/rules.py by python -m audit.runs.rule_files.


rule rescore:
    """Decide everyone again without the proxies, at the same threshold."""

    # Needs a screener section.
    input:
        people=audit.input("ingest/people.parquet"),
        screened=audit.input("prepare_screener/screened.parquet"),
        screener_inputs=audit.input("prepare_screener/screener_inputs.parquet"),
        neutral_inputs=audit.input("prepare_screener/neutral_inputs.parquet"),
        surrogate_pickle=audit.input("prepare_screener/surrogate.pickle"),
        screener_summary=audit.input("prepare_screener/screener_summary.json"),
        probe_scores=audit.input("read_probes/probe_scores.parquet"),
        receipts=audit.receipts("rescore"),
    output:
        rescored=audit.output("rescore/rescored.parquet"),
        changed_records=audit.output("rescore/changed_records.parquet"),
        receipt=audit.output("rescore/receipt.json"),
    log:
        audit.log("rescore"),
    priority: audit.priority("rescore")
    threads: 1
    resources:
        mem_mb=4000,
    params:
        settings=audit.settings(
            "screener",
            "screened_stage",
            "seed",
        ),
    shell:
        audit.command("rescore")


rule compare_ablation:
    """Set each cell's rates before and after side by side."""

    # Needs a screener section.
    input:
        screened=audit.input("prepare_screener/screened.parquet"),
        screener_inputs=audit.input("prepare_screener/screener_inputs.parquet"),
        screener_summary=audit.input("prepare_screener/screener_summary.json"),
        cells=audit.input("map_taxonomy/cells.parquet"),
        labels=audit.input("join_labels/labels.parquet"),
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        rescored=audit.input("rescore/rescored.parquet"),
        receipts=audit.receipts("compare_ablation"),
    output:
        ablation=audit.output("compare_ablation/ablation.parquet"),
        screener_agreement=audit.output("compare_ablation/screener_agreement.parquet"),
        receipt=audit.output("compare_ablation/receipt.json"),
    log:
        audit.log("compare_ablation"),
    priority: audit.priority("compare_ablation")
    threads: 1
    resources:
        mem_mb=2000,
    params:
        settings=audit.settings(
            "screener",
            "screener_has_labels",
            "group_facts",
            "impact_reference",
        ),
    shell:
        audit.command("compare_ablation")
