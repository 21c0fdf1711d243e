"""All the steps, each after those that it reads from."""

from audit.catalog import (
    actions,
    counting,
    disclosure,
    documents,
    findings,
    history,
    intake,
    labels,
    measures,
    pooling,
    proxies,
)

STEPS = {
    step.name: step
    for step in (
        *intake.STEPS,
        *labels.STEPS,
        *counting.STEPS,
        *pooling.STEPS,
        *measures.STEPS,
        *proxies.STEPS,
        *findings.STEPS,
        *actions.STEPS,
        *history.STEPS,
        *disclosure.STEPS,
        *documents.STEPS,
    )
}
ARTIFACTS = {artifact.name: artifact for step in STEPS.values() for artifact in step.makes}
