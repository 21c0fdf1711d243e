rule list_re_reviews:
    """List the rejections that are owed a fresh human review, with the reason for each."""
    input:
        audit.inputs("list_re_reviews"),
    output:
        audit.outputs("list_re_reviews"),
    threads: 1
    resources:
        mem_mb=2000,
    shell:
        audit.command("list_re_reviews")


rule evaluate_actions:
    """Run each action's verification test, and draft entries for findings that have none."""
    input:
        audit.inputs("evaluate_actions"),
    output:
        audit.outputs("evaluate_actions"),
    threads: 1
    resources:
        mem_mb=500,
    shell:
        audit.command("evaluate_actions")
