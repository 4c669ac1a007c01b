"""The autograder to upload to Gradescope. It marks logs, and runs none of a student's code."""

import io
import re
import zipfile
from pathlib import Path

import tutor
from tutor.classroom.rubric.reading import Rubric

SCRIPTS = ("setup.sh", "run_autograder")
_PACKAGE = Path(tutor.__file__).parent
_NOT_NEEDED = re.compile(r"#|tensorflow|keras|ipykernel|nbclient|matplotlib|openpyxl|pandas")


def autograder_zip(rubric: Rubric) -> bytes:
    """It carries this tutor's code, so that it gives the marks that `tutor grade` gives."""
    listed = (_PACKAGE / "dependencies.txt").read_text("utf-8").splitlines(keepends=True)
    files = {
        **{name: Path(__file__).with_name(name).read_text("utf-8") for name in SCRIPTS},
        "requirements.txt": "".join(line for line in listed if not _NOT_NEEDED.match(line)),
        "rubric.yml": rubric.text,
    }
    for path in sorted(_PACKAGE.rglob("*.py")):
        files[f"tutor/{path.relative_to(_PACKAGE).as_posix()}"] = path.read_text("utf-8")
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in files.items():
            info = zipfile.ZipInfo(name)
            info.create_system = 3  # Unix, so that the permissions count when built on Windows
            info.external_attr = (0o100755 if name in SCRIPTS else 0o100644) << 16
            archive.writestr(info, text, zipfile.ZIP_DEFLATED)
    return data.getvalue()
