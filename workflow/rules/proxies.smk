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


rule probe_text:
    """Find what the résumé text gives away, and what recurs among those still rejected."""
    input:
        audit.inputs("probe_text"),
    output:
        audit.outputs("probe_text"),
    threads: 1
    resources:
        mem_mb=4000,
    shell:
        audit.command("probe_text")


rule mask_terms:
    """Decide everyone again with the telling terms cut from their résumés."""
    input:
        audit.inputs("mask_terms"),
    output:
        audit.outputs("mask_terms"),
    threads: 1
    resources:
        mem_mb=4000,
    shell:
        audit.command("mask_terms")


rule proxy_inventory:
    """Rank the features by how well they predict each cell and how much they move decisions."""
    input:
        audit.inputs("proxy_inventory"),
    output:
        audit.outputs("proxy_inventory"),
    threads: 1
    resources:
        mem_mb=2000,
    shell:
        audit.command("proxy_inventory")


rule alternatives:
    """Look for a screen that does as well with less disparity."""
    input:
        audit.inputs("alternatives"),
    output:
        audit.outputs("alternatives"),
    threads: 1
    resources:
        mem_mb=4000,
    shell:
        audit.command("alternatives")
