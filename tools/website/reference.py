"""The function reference, from Python's docstrings and R's help pages."""

import inspect
import re
import subprocess

import tutor
from website import ROOT
from website.pages import fenced, only

# Each help page as HTML, after a line with its names.
R_CODE = """
for (file in list.files("man", full.names = TRUE)) {
  cat("@@", sub("[.]Rd$", "", basename(file)), "\n", sep = "")
  tools::Rd2HTML(file, stdout(), standalone = FALSE, toc = FALSE)
}
"""


def page() -> str:
    said = subprocess.check_output(["Rscript", "-e", R_CODE], cwd=ROOT, encoding="utf-8")
    in_r = dict(part.split("\n", 1) for part in re.split("^@@", said, flags=re.M)[1:])
    names = sorted(name for name in tutor.__all__ if inspect.isfunction(getattr(tutor, name)))
    parts = ["# Functions", "Each function has the same name in Python and in R."]
    parts += [only("python", _index({name: _python_summary(name) for name in names}))]
    parts += [only("r", _index({name: _r_title(in_r[name]) for name in names}))]
    for name in names:
        html = re.sub(r"<h[23][^>]*>(.*?)</h[23]>", r"<p><b>\1</b></p>", in_r[name], flags=re.S)
        parts += [f"## {name}", only("python", _python(name, getattr(tutor, name)))]
        parts += [only("r", fenced(f'<div class="r-help">{html}</div>', "{=html}"))]
    return "\n\n".join(parts) + "\n"


def _index(summaries: dict[str, str]) -> str:
    items = [f"- [`{name}`](#{name}) {' '.join(text.split())}" for name, text in summaries.items()]
    return "\n".join(["::: {.index}", *items, ":::"])


def _python_summary(name: str) -> str:
    return (inspect.getdoc(getattr(tutor, name)) or "").split("\n\n")[0]


def _r_title(html: str) -> str:
    return str(re.findall(r"<h2[^>]*>(.*?)</h2>", html, re.S)[0])


def _python(name: str, function: object) -> str:
    assert inspect.isfunction(function)
    signature = inspect.signature(function)
    bare = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    call = re.sub(r"<function (\w+) at \w+>", r"\1", str(inspect.Signature(bare)))
    text, _, arguments = (inspect.getdoc(function) or "").partition("\nArgs:\n")
    arguments = re.sub(r"^    (\w+):", r"- `\1`:", arguments, flags=re.M)
    return f"{fenced(f'tutor.{name}{call}', 'python')}\n\n{text}\n\n{arguments}"
