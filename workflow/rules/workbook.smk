# Written from audit/reports/workbook/rules.py by python -m audit.runs.rule_files.


rule write_workbook:
    """Put the delivered tables into one Excel workbook."""
    input:
        left_out=audit.input("map_taxonomy/left_out.parquet"),
        cohort_rates=audit.input("count_cohorts/cohort_rates.parquet"),
        label_coverage=audit.input("join_labels/label_coverage.parquet"),
        reviewers=audit.input("join_labels/reviewers.parquet"),
        corrected_rates=audit.input("correct_rates/corrected_rates.parquet"),
        agreement=audit.input("measure_agreement/agreement.parquet"),
        questions=audit.input("findings/questions.parquet"),
        rates=audit.input("tabulate_rates/rates.parquet"),
        findings_table=audit.input("find_drivers/findings_table.parquet"),
        drivers=audit.input("find_drivers/drivers.parquet"),
        delivered_counts=audit.input("count_cells/delivered_counts.parquet"),
        finding_places=audit.input("compare_places/finding_places.parquet"),
        units=audit.input("tabulate_units/units.parquet"),
        ranking=audit.input("tabulate_units/ranking.parquet"),
        trend=audit.input("tabulate_trend/trend.parquet"),
        ablation=audit.input("compare_ablation/ablation.parquet"),
        screener_agreement=audit.input("compare_ablation/screener_agreement.parquet"),
        swaps=audit.input("swaps/swaps.parquet"),
        proxy_inventory=audit.input("proxy_inventory/proxy_inventory.parquet"),
        proxy_cells=audit.input("proxy_inventory/proxy_cells.parquet"),
        text_recovery=audit.input("probe_text/text_recovery.parquet"),
        text_terms=audit.input("probe_text/text_terms.parquet"),
        text_recurring=audit.input("probe_text/text_recurring.parquet"),
        masked_ablation=audit.input("mask_terms/masked_ablation.parquet"),
        alternatives=audit.input("alternatives/alternatives.parquet"),
        evidence=audit.input("evidence/evidence.parquet"),
        adverse_impact=audit.input("adverse_impact/adverse_impact.parquet"),
        funnel=audit.input("funnel/funnel.parquet"),
        strata=audit.input("strata/strata.parquet"),
        stratum_results=audit.input("strata/stratum_results.parquet"),
        unknowns=audit.input("unknowns/unknowns.parquet"),
        response=audit.input("unknowns/response.parquet"),
        error_rates=audit.input("error_rates/error_rates.parquet"),
        error_gaps=audit.input("error_rates/error_gaps.parquet"),
        cutoffs=audit.input("cutoffs/cutoffs.parquet"),
        score_differences=audit.input("cutoffs/score_differences.parquet"),
        overrides=audit.input("overrides/overrides.parquet"),
        calibration=audit.input("calibration/calibration.parquet"),
        score_prediction=audit.input("calibration/score_prediction.parquet"),
        ll144=audit.input("ll144/ll144.parquet"),
        ll144_categories=audit.input("ll144/ll144_categories.parquet"),
        simulation=audit.input("simulation/simulation.parquet"),
        simulation_pool=audit.input("simulation/simulation_pool.parquet"),
        simulation_groups=audit.input("simulation/simulation_groups.parquet"),
        interview_cells=audit.input("list_interviews/interview_cells.parquet"),
        interview_themes=audit.input("read_themes/interview_themes.parquet"),
        receipts=audit.receipts("write_workbook"),
    output:
        tables_xlsx=audit.output("write_workbook/tables.xlsx"),
        receipt=audit.output("write_workbook/receipt.json"),
    log:
        audit.log("write_workbook"),
    priority: audit.priority("write_workbook")
    threads: 1
    resources:
        mem_mb=2000,
    params:
        settings=audit.settings(
            "name",
            "simulated",
            "privilege",
        ),
    shell:
        audit.command("write_workbook")
