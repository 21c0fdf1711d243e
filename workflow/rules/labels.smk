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


rule list_disagreements:
    """Write the cases on which reviewers differ as a blinded sheet for rulings."""
    input:
        audit.inputs("list_disagreements"),
    output:
        audit.outputs("list_disagreements"),
    threads: 1
    resources:
        mem_mb=1000,
    shell:
        audit.command("list_disagreements")


rule measure_agreement:
    """Measure how far the reviewers agreed, overall and by group."""
    input:
        audit.inputs("measure_agreement"),
    output:
        audit.outputs("measure_agreement"),
    threads: 1
    resources:
        mem_mb=2000,
    shell:
        audit.command("measure_agreement")
