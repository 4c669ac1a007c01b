"""The first cell of a notebook that may find itself on Colab, where tutor is not installed."""

import os
import re
from collections.abc import Collection, Mapping
from string import Template

from tutor.arguments import one_text
from tutor.classroom.lessons.notebooks import quoted
from tutor.classroom.lessons.source import Block
from tutor.errors import TutorError
from tutor.text import printable

ARCHIVE = re.compile(r"\.(zip|tar\.gz|tgz|whl)([?#].*)?$")
_CELLS = {
    "python": Template("""\
# On Colab, this cell installs tutor. Anywhere else it does nothing.
import importlib.util
import os
import pathlib
import subprocess
import sys

if "COLAB_RELEASE_TAG" in os.environ or "google.colab" in sys.modules:
    if importlib.util.find_spec("tutor") is None:
        pip = [sys.executable, "-m", "pip", "install", "--quiet", $address]
        done = subprocess.run(pip, capture_output=True, text=True)
        print("tutor is installed." if done.returncode == 0 else done.stderr)
        importlib.invalidate_caches()"""),
    "r": Template("""\
# On Colab, this cell installs tutor. Anywhere else it does nothing.
if (nzchar(Sys.getenv("COLAB_RELEASE_TAG"))) {
  if (!nzchar(system.file(package = "tutor"))) {
    if (!nzchar(system.file(package = "remotes"))) install.packages("remotes")
    remotes::$install, upgrade = "never", quiet = TRUE)
  }"""),
}
_WRITES = {
    "python": '    pathlib.Path({name}).write_text({text}, encoding="utf-8")',
    "r": "  writeLines({text}, {name}, useBytes = TRUE)",
}


def checked_address(value: object, languages: Collection[str]) -> str | None:
    """An address that pip and R can both use. A bare name would install a stranger's package."""
    if value is None:
        return None
    address = one_text(
        os.fspath(value) if isinstance(value, os.PathLike) else value, "install_from"
    )
    if os.path.exists(os.path.expanduser(address)):
        address = os.path.abspath(os.path.expanduser(address))
    elif not re.fullmatch(r"((git\+)?(https?|file)://\S|/).*", address):
        raise TutorError(
            f"Colab cannot install tutor from '{printable(address)}'. Give the address of its git "
            "repository, of a .zip or .tar.gz of that, or a whole path on Colab."
        )
    if "r" in languages and address.endswith(".whl"):
        raise TutorError("R cannot install a wheel. Name the repository, or choose Python alone.")
    return address


def colab_cell(language: str, address: str, files: Mapping[str, str]) -> Block:
    """It also writes `files`, since a student uploads the notebook alone."""
    is_git = address.startswith("git+") or ("://" in address and not ARCHIVE.search(address))
    address = address.removeprefix("git+")
    for_pip = quoted(f"git+{address}" if is_git else address)
    lines = [_CELLS[language].safe_substitute(address=for_pip, install=_in_r(address, is_git))]
    for name, text in files.items():
        lines.append(_WRITES[language].format(name=quoted(name), text=quoted(text)))
    return Block("\n".join(lines + ["}"] * (language == "r")), True, language)


def _in_r(address: str, is_git: bool) -> str:
    if not is_git:
        return f"install_{'url' if '://' in address else 'local'}({quoted(address)}"
    if with_ref := re.fullmatch(r"(\w+://[^/]*/[^@]*)@(.+)", address):
        return f"install_git({quoted(with_ref[1])}, ref = {quoted(with_ref[2])}"
    return f"install_git({quoted(address)}"
