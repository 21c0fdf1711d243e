# Written from audit/analyses/interviews/rules.py by python -m audit.runs.rule_files.


rule list_interviews:
    """List the sparse cells, and the people rejected in them, for interviews."""
    input:
        people=audit.input("ingest/people.parquet"),
        cells=audit.input("map_taxonomy/cells.parquet"),
        outcomes=audit.input("ingest/outcomes.parquet"),
        labels=audit.input("join_labels/labels.parquet"),
        counts=audit.input("count_cells/counts.parquet"),
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        receipts=audit.receipts("list_interviews"),
    output:
        interview_cells=audit.output("list_interviews/interview_cells.parquet"),
        interview_records=audit.output("list_interviews/interview_records.parquet"),
        receipt=audit.output("list_interviews/receipt.json"),
    log:
        audit.log("list_interviews"),
    priority: audit.priority("list_interviews")
    threads: 1
    resources:
        mem_mb=2000,
    params:
        settings=audit.settings("labelled_stage"),
    shell:
        audit.command("list_interviews")


rule read_themes:
    """Read the themes of the interviews."""

    # Needs interviews, naming a table of themes.
    input:
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        receipts=audit.receipts("read_themes"),
    output:
        interview_themes=audit.output("read_themes/interview_themes.parquet"),
        receipt=audit.output("read_themes/receipt.json"),
    log:
        audit.log("read_themes"),
    priority: audit.priority("read_themes")
    threads: 1
    resources:
        mem_mb=1000,
    params:
        settings=audit.settings("interviews"),
    shell:
        audit.command("read_themes")
