import runpy
from pathlib import Path

ROOT = Path(__file__).parents[3]
QUICKSTART = ROOT / "examples" / "quickstart.py"
README = (ROOT / "README.md").read_text(encoding="utf-8")


def test_the_readme_shows_the_quickstart_and_what_it_prints(capsys):
    assert f"```python\n{QUICKSTART.read_text()}```" in README
    runpy.run_path(str(QUICKSTART))
    assert f"`{capsys.readouterr().out.strip()}`" in README
