"""What `mkdocs build --strict` does not check."""

import re
from pathlib import Path

import surefoot

DOCS = Path(__file__).parents[2] / "docs"
PAGES = {path.relative_to(DOCS): path.read_text(encoding="utf-8") for path in DOCS.rglob("*.md")}


def test_the_reference_has_every_public_name():
    documented = re.findall(r"^::: surefoot\.(\w+)$", "\n".join(PAGES.values()), re.MULTILINE)
    assert sorted(documented) == sorted(surefoot.__all__)


def test_all_python_on_the_site_is_included_from_the_examples():
    for page, text in PAGES.items():
        for block in re.findall(r"```python.*\n([^`]*)```", text):
            assert re.fullmatch(r'(--8<-- "examples/.*"\n)+', block), f"{page} has code that no test runs"
