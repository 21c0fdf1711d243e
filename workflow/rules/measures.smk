# Written from audit/analyses/measures/rules.py by python -m audit.runs.rule_files.


rule evidence:
    """Put intervals, tests and shortfalls beside each impact ratio."""
    input:
        raw_rates=audit.input("estimate_rates/raw_rates.parquet"),
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        receipts=audit.receipts("evidence"),
    output:
        evidence=audit.output("evidence/evidence.parquet"),
        receipt=audit.output("evidence/receipt.json"),
    log:
        audit.log("evidence"),
    priority: audit.priority("evidence")
    threads: 1
    resources:
        mem_mb=1000,
    shell:
        audit.command("evidence")


rule adverse_impact:
    """Set each cell against the reference, overall and in each unit, as is customary."""
    input:
        counts=audit.input("count_cells/counts.parquet"),
        repeats=audit.input("count_cells/repeats.parquet"),
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        findings=audit.input("findings/findings.json"),
        receipts=audit.receipts("adverse_impact"),
    output:
        adverse_impact=audit.output("adverse_impact/adverse_impact.parquet"),
        receipt=audit.output("adverse_impact/receipt.json"),
    log:
        audit.log("adverse_impact"),
    priority: audit.priority("adverse_impact")
    threads: 1
    resources:
        mem_mb=2000,
    params:
        settings=audit.settings("impact_reference"),
    shell:
        audit.command("adverse_impact")


rule funnel:
    """Take each cell's whole-funnel ratio apart into its stages."""

    # Needs more than one stage.
    input:
        counts=audit.input("count_cells/counts.parquet"),
        raw_rates=audit.input("estimate_rates/raw_rates.parquet"),
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        receipts=audit.receipts("funnel"),
    output:
        funnel=audit.output("funnel/funnel.parquet"),
        receipt=audit.output("funnel/receipt.json"),
    log:
        audit.log("funnel"),
    priority: audit.priority("funnel")
    threads: 1
    resources:
        mem_mb=1000,
    params:
        settings=audit.settings("impact_reference"),
    shell:
        audit.command("funnel")


rule strata:
    """Tabulate each requisition or other stratum, with the classical tests over them all."""

    # Needs a strata column.
    input:
        counts=audit.input("count_cells/counts.parquet"),
        raw_rates=audit.input("estimate_rates/raw_rates.parquet"),
        judged_cells=audit.input("findings/judged_cells.parquet"),
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        receipts=audit.receipts("strata"),
    output:
        strata=audit.output("strata/strata.parquet"),
        stratum_results=audit.output("strata/stratum_results.parquet"),
        receipt=audit.output("strata/receipt.json"),
    log:
        audit.log("strata"),
    priority: audit.priority("strata")
    threads: 1
    resources:
        mem_mb=2000,
    params:
        settings=audit.settings("impact_reference"),
    shell:
        audit.command("strata")


rule unknowns:
    """Tabulate who answered, and bound each ratio over the groups that the rest could be in."""
    input:
        counts=audit.input("count_cells/counts.parquet"),
        raw_rates=audit.input("estimate_rates/raw_rates.parquet"),
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        receipts=audit.receipts("unknowns"),
    output:
        unknowns=audit.output("unknowns/unknowns.parquet"),
        response=audit.output("unknowns/response.parquet"),
        receipt=audit.output("unknowns/receipt.json"),
    log:
        audit.log("unknowns"),
    priority: audit.priority("unknowns")
    threads: 1
    resources:
        mem_mb=1000,
    shell:
        audit.command("unknowns")


rule error_rates:
    """Work out error rates, predictive values and the gaps between cells."""

    # Needs a qualification section.
    input:
        counts=audit.input("count_cells/counts.parquet"),
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        people=audit.input("ingest/people.parquet"),
        cells=audit.input("map_taxonomy/cells.parquet"),
        outcomes=audit.input("ingest/outcomes.parquet"),
        labels=audit.input("join_labels/labels.parquet"),
        receipts=audit.receipts("error_rates"),
    output:
        error_rates=audit.output("error_rates/error_rates.parquet"),
        error_gaps=audit.output("error_rates/error_gaps.parquet"),
        receipt=audit.output("error_rates/receipt.json"),
    log:
        audit.log("error_rates"),
    priority: audit.priority("error_rates")
    threads: 1
    resources:
        mem_mb=2000,
    params:
        settings=audit.settings("labelled_stage"),
    shell:
        audit.command("error_rates")
