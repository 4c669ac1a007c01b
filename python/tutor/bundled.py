"""Where the files that ship with tutor lie, in a wheel, a checkout and the R package."""

from pathlib import Path

_PACKAGE = Path(__file__).parent


def _find(name: str, name_in_r: str) -> Path:
    root = _PACKAGE.parent.parent
    places = [_PACKAGE / name, root / name_in_r, root / name]
    return next((place for place in places if place.is_dir()), places[0])


DATA = _find("data", "extdata")
DOCS = _find("docs", "docs")
EXAMPLES = _find("examples", "examples")
NOTEBOOKS = _find("notebooks", "notebooks")
DEPENDENCIES = _PACKAGE / "dependencies.txt"
