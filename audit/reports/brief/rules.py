"""What each rule of this folder reads and makes."""

from audit.engine.declarations import Artifact, Rule, Zone

RULES = (
    Rule(
        "render_brief",
        "Render the public brief as HTML and PDF, from the release alone.",
        reads="release",
        makes=(
            Artifact("brief.html", Zone.PUBLIC, delivered=True),
            Artifact("brief.pdf", Zone.PUBLIC, delivered=True),
        ),
        when=lambda config: config.disclosure.brief,
        requires="disclosure.brief",
    ),
    Rule(
        "render_public_ll144",
        "Render the Local Law 144 summary for publication, from the release alone.",
        reads="release",
        makes=(
            Artifact("ll144.html", Zone.PUBLIC, delivered=True),
            Artifact("ll144.pdf", Zone.PUBLIC, delivered=True),
        ),
        when=lambda config: config.ll144_published,
        requires="publish: true in the ll144 section",
    ),
)
