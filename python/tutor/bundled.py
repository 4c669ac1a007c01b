"""Where the files that ship with tutor lie, in a wheel, a checkout and the R package."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_IN_WHEEL = (_PACKAGE / "notebooks").is_dir()
ROOT = _PACKAGE if _IN_WHEEL else _PACKAGE.parent.parent
IN_R_PACKAGE = (ROOT / "Meta").is_dir()  # R makes that folder when it installs a package

DATA = ROOT / ("extdata" if _IN_WHEEL or IN_R_PACKAGE else "inst/extdata")
DOCS = ROOT / "docs"
EXAMPLES = ROOT / "examples"
NOTEBOOKS = ROOT / "notebooks"
DEPENDENCIES = _PACKAGE / "dependencies.txt"


def penguins_csv() -> str:
    """The path of the Palmer penguins, a CSV file with a row for each of 344 birds.

    Kristen Gorman and Palmer Station LTER measured them, and gave the data away under CC0.
    """
    return str(DATA / "penguins.csv")
