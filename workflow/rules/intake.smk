rule ingest:
    """Read the export, and split it into groups, outcomes and features."""
    input:
        audit.inputs("ingest"),
    output:
        audit.outputs("ingest"),
    threads: 1
    resources:
        mem_mb=4000,
    shell:
        audit.command("ingest")


rule map_taxonomy:
    """Turn each applicant's answers into a cell."""
    input:
        audit.inputs("map_taxonomy"),
    output:
        audit.outputs("map_taxonomy"),
    threads: 1
    resources:
        mem_mb=2000,
    shell:
        audit.command("map_taxonomy")


rule count_cohorts:
    """Count targeted recruits and test panels, apart from the applicants."""
    input:
        audit.inputs("count_cohorts"),
    output:
        audit.outputs("count_cohorts"),
    threads: 1
    resources:
        mem_mb=4000,
    shell:
        audit.command("count_cohorts")
