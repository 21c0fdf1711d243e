import re
from pathlib import Path

import yaml

CHECKOUT = Path(__file__).parents[1]
MANUAL = sorted(CHECKOUT.glob("docs/**/*.md"))
PAGES = [CHECKOUT / "README.md", CHECKOUT / "CHANGELOG.md", *MANUAL]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def links(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    named = re.findall(r'<a id="(.*?)">', prose(page))
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings} | {*named}


def test_every_link_leads_somewhere():
    broken = [
        f"{page.relative_to(CHECKOUT)}: {target.name}#{anchor}"
        for page in PAGES
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert not broken


def test_the_index_lists_every_page():
    index = CHECKOUT / "docs" / "README.md"
    assert not {page.resolve() for page in MANUAL if page != index} - dict(links(index)).keys()


def test_every_yaml_example_is_yaml():
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        for example in re.findall(r"```yaml\n(.*?)```", text, re.DOTALL):
            assert isinstance(yaml.load(example, yaml.BaseLoader), dict), page.name
