# Written from audit/analyses/screener/tracing/rules.py by python -m audit.runs.rule_files.


rule trace_screener:
    """Say which inputs drive each finding, and which other screen would narrow it."""

    # Needs a screener section.
    input:
        findings=audit.input("findings/findings.json"),
        people=audit.input("ingest/people.parquet"),
        cells=audit.input("map_taxonomy/cells.parquet"),
        labels=audit.input("join_labels/labels.parquet"),
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        screened=audit.input("prepare_screener/screened.parquet"),
        screener_inputs=audit.input("prepare_screener/screener_inputs.parquet"),
        screener_summary=audit.input("prepare_screener/screener_summary.json"),
        rescored=audit.input("rescore/rescored.parquet"),
        masked_changes=audit.input("mask_terms/masked_changes.parquet"),
        alternatives=audit.input("alternatives/alternatives.parquet"),
        candidate_decisions=audit.input("alternatives/candidate_decisions.parquet"),
        receipts=audit.receipts("trace_screener"),
    output:
        screener_traces=audit.output("trace_screener/screener_traces.json"),
        receipt=audit.output("trace_screener/receipt.json"),
    log:
        audit.log("trace_screener"),
    priority: audit.priority("trace_screener")
    threads: 1
    resources:
        mem_mb=2000,
    params:
        settings=audit.settings(
            "screener",
            "screener_has_labels",
            "group_facts",
        ),
    shell:
        audit.command("trace_screener")
