"""Every link in the manual leads to a file, and to a heading in it. Every page can be reached from the README."""

import re
import sys

from pages import PAGES, ROOT, prose_of


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links_of(page):
    prose = re.sub(r"`[^`\n]*`", "", prose_of(page))
    for link in re.findall(r"\]\(([^)]*)\)", prose):
        if "://" not in link:
            path, _, anchor = link.partition("#")
            yield link, (page.parent / path).resolve() if path else page, anchor


def problems():
    for page in PAGES:
        for link, target, anchor in links_of(page):
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                yield f"{page.relative_to(ROOT)}: the link {link} leads nowhere"
    reached = [PAGES[0]]
    for page in reached:
        reached += {target for _, target, _ in links_of(page) if target in PAGES and target not in reached}
    for page in PAGES:
        if page not in reached:
            yield f"{page.relative_to(ROOT)}: no link leads here"


if __name__ == "__main__":
    sys.exit("\n".join(problems()) or None)
