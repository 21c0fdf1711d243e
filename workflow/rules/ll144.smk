# Written from audit/analyses/ll144/rules.py by python -m audit.runs.rule_files.


rule ll144:
    """Make the tables of New York City's Local Law 144."""

    # Needs an ll144 section.
    input:
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        scope=audit.input("ingest/scope.json"),
        people=audit.input("ingest/people.parquet"),
        cells=audit.input("map_taxonomy/cells.parquet"),
        outcomes=audit.input("ingest/outcomes.parquet"),
        scores=audit.input("ingest/scores.parquet"),
        classes=audit.input("ingest/classes.parquet"),
        receipts=audit.receipts("ll144"),
    output:
        ll144=audit.output("ll144/ll144.parquet"),
        ll144_categories=audit.output("ll144/ll144_categories.parquet"),
        ll144_summary=audit.output("ll144/ll144_summary.json"),
        receipt=audit.output("ll144/receipt.json"),
    log:
        audit.log("ll144"),
    priority: audit.priority("ll144")
    threads: 1
    resources:
        mem_mb=2000,
    params:
        settings=audit.settings(
            "ll144",
            "ll144_stage",
            "stages",
            "by",
            "name",
            "simulated",
            "date",
            "auditor",
            "employer",
        ),
    shell:
        audit.command("ll144")


rule render_ll144:
    """Render the Local Law 144 summary page, for the restricted folder."""

    # Needs an ll144 section.
    input:
        ll144_summary=audit.input("ll144/ll144_summary.json"),
        ll144=audit.input("ll144/ll144.parquet"),
        receipts=audit.receipts("render_ll144"),
    output:
        ll144_summary_html=audit.output("render_ll144/ll144_summary.html"),
        ll144_summary_pdf=audit.output("render_ll144/ll144_summary.pdf"),
        receipt=audit.output("render_ll144/receipt.json"),
    log:
        audit.log("render_ll144"),
    priority: audit.priority("render_ll144")
    threads: 1
    resources:
        mem_mb=1000,
    params:
        settings=audit.settings(
            "paper",
            "ll144",
        ),
    shell:
        audit.command("render_ll144")


rule render_ll144_employers:
    """Render a Local Law 144 summary for each employer, with no other's own figures."""

    # Needs employers in the ll144 section.
    input:
        ll144_summary=audit.input("ll144/ll144_summary.json"),
        ll144=audit.input("ll144/ll144.parquet"),
        receipts=audit.receipts("render_ll144_employers"),
    output:
        # and the folder ll144_employers/
        receipt=audit.output("render_ll144_employers/receipt.json"),
    log:
        audit.log("render_ll144_employers"),
    priority: audit.priority("render_ll144_employers")
    threads: 1
    resources:
        mem_mb=1000,
    params:
        settings=audit.settings(
            "paper",
            "ll144",
        ),
    shell:
        audit.command("render_ll144_employers")
