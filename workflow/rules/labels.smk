rule adjudicate:
    """Resolve reviewers' verdicts and rulings, with no access to outcomes or groups."""
    input:
        audit.inputs("adjudicate"),
    output:
        audit.outputs("adjudicate"),
    threads: 1
    resources:
        mem_mb=1000,
    shell:
        audit.command("adjudicate")


rule join_labels:
    """Give each applicant a label and a weight, and check that review ignored the outcome."""
    input:
        audit.inputs("join_labels"),
    output:
        audit.outputs("join_labels"),
    threads: 1
    resources:
        mem_mb=3000,
    shell:
        audit.command("join_labels")
