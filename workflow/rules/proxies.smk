rule prepare_screener:
    """Load the employer's model or fit a surrogate, and check it against the record."""
    input:
        audit.inputs("prepare_screener"),
    output:
        audit.outputs("prepare_screener"),
    threads: 1
    resources:
        mem_mb=4000,
    shell:
        audit.command("prepare_screener")


rule rescore:
    """Decide everyone again without the proxies, at the same threshold."""
    input:
        audit.inputs("rescore"),
    output:
        audit.outputs("rescore"),
    threads: 1
    resources:
        mem_mb=4000,
    shell:
        audit.command("rescore")


rule compare_ablation:
    """Set each cell's rates before and after side by side."""
    input:
        audit.inputs("compare_ablation"),
    output:
        audit.outputs("compare_ablation"),
    threads: 1
    resources:
        mem_mb=2000,
    shell:
        audit.command("compare_ablation")
