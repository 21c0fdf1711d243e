"""Write the appendix's analysis sections, and draw their charts."""

from audit.catalog.documents import ANALYSIS_SETTINGS
from audit.config.model import AuditConfig
from audit.config.settings import take_settings
from audit.render.appendix.analyses import compose_analyses
from audit.store.job import Job
from audit.store.results import Results


def run(job: Job) -> None:
    # Sections use the config's properties, which a bare set of settings does not have.
    config = AuditConfig.model_validate(take_settings(job.config, ANALYSIS_SETTINGS))
    job.write_model("analysis_sections", compose_analyses(Results(config, job.inputs)))
