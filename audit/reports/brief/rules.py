"""What each rule of this folder reads and makes."""

from audit.analyses.disclosure.artifacts import RELEASE
from audit.engine.declarations import Artifact, Rule, Zone

BRIEF_HTML = Artifact("brief.html", Zone.PUBLIC, delivered=True)
BRIEF_PDF = Artifact("brief.pdf", Zone.PUBLIC, delivered=True)
LL144_HTML = Artifact("ll144.html", Zone.PUBLIC, delivered=True)
LL144_PDF = Artifact("ll144.pdf", Zone.PUBLIC, delivered=True)

RULES = (
    Rule(
        "render_brief",
        "Render the public brief as HTML and PDF, from the release alone.",
        reads=(RELEASE,),
        makes=(
            BRIEF_HTML,
            BRIEF_PDF,
        ),
        when=lambda config: config.disclosure.brief,
        requires="disclosure.brief",
    ),
    Rule(
        "render_public_ll144",
        "Render the Local Law 144 summary for publication, from the release alone.",
        reads=(RELEASE,),
        makes=(
            LL144_HTML,
            LL144_PDF,
        ),
        when=lambda config: config.ll144_published,
        requires="publish: true in the ll144 section",
    ),
)
