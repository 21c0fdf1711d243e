# Written from audit/analyses/screener/alternatives/rules.py by python -m audit.runs.rule_files.


rule alternatives:
    """Look for a screen that does as well with less disparity."""

    # Needs a screener section.
    input:
        screened=audit.input("prepare_screener/screened.parquet"),
        cells=audit.input("map_taxonomy/cells.parquet"),
        labels=audit.input("join_labels/labels.parquet"),
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        screener_inputs=audit.input("prepare_screener/screener_inputs.parquet"),
        screener_summary=audit.input("prepare_screener/screener_summary.json"),
        ablation=audit.input("compare_ablation/ablation.parquet"),
        receipts=audit.receipts("alternatives"),
    output:
        alternatives_summary=audit.output("alternatives/alternatives_summary.json"),
        alternatives=audit.output("alternatives/alternatives.parquet"),
        candidate_decisions=audit.output("alternatives/candidate_decisions.parquet"),
        receipt=audit.output("alternatives/receipt.json"),
    log:
        audit.log("alternatives"),
    priority: audit.priority("alternatives")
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
        audit.command("alternatives")
