# Written from audit/reports/brief/rules.py by python -m audit.runs.rule_files.


rule render_brief:
    """Render the public brief as HTML and PDF, from the release alone."""

    # Needs disclosure.brief.
    input:
        release=audit.input("disclose/release.json"),
        receipts=audit.receipts("render_brief"),
    output:
        brief_html=audit.output("render_brief/brief.html"),
        brief_pdf=audit.output("render_brief/brief.pdf"),
        receipt=audit.output("render_brief/receipt.json"),
    log:
        audit.log("render_brief"),
    priority: audit.priority("render_brief")
    threads: 1
    resources:
        mem_mb=1000,
    shell:
        audit.command("render_brief")


rule render_public_ll144:
    """Render the Local Law 144 summary for publication, from the release alone."""

    # Needs publish: true in the ll144 section.
    input:
        release=audit.input("disclose/release.json"),
        receipts=audit.receipts("render_public_ll144"),
    output:
        ll144_html=audit.output("render_public_ll144/ll144.html"),
        ll144_pdf=audit.output("render_public_ll144/ll144.pdf"),
        receipt=audit.output("render_public_ll144/receipt.json"),
    log:
        audit.log("render_public_ll144"),
    priority: audit.priority("render_public_ll144")
    threads: 1
    resources:
        mem_mb=1000,
    shell:
        audit.command("render_public_ll144")
