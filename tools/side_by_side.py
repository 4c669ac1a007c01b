"""Regenerates docs/side-by-side.md from the twins' source.

usage: python3 run.py exec python tools/side_by_side.py
"""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parent.parent
PAGE = ROOT / "docs" / "side-by-side.md"
TWINS = {
    "python/tutor/summaries.py": "R/summaries.R",
    "python/tutor/mnist/model.py": "R/model.R",
    "python/tutor/mnist/train.py": "R/train.R",
}
INTRODUCTION = """\
# Python and R, side by side

This is all the code that is written twice, less its help texts. `tools/side_by_side.py` makes this
page from the source, and a test fails when the two differ.
"""


def python_functions(source: str) -> dict[str, str]:
    functions = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    codes = {node.name: ast.get_source_segment(source, node) or "" for node in functions}
    return {name: re.sub(r' *""".*?"""\n', "", code, flags=re.S) for name, code in codes.items()}


def r_functions(source: str) -> dict[str, str]:
    matches = re.finditer(r"^(\w+) <- function.*?^}", source, re.M | re.S)
    return {match[1]: match[0] for match in matches}


def page() -> str:
    parts = [INTRODUCTION]
    for python_file, r_file in TWINS.items():
        python = python_functions((ROOT / python_file).read_text(encoding="utf-8"))
        r = r_functions((ROOT / r_file).read_text(encoding="utf-8"))
        if list(python) != list(r):
            raise SystemExit(f"{python_file} has {list(python)}, but {r_file} has {list(r)}.")
        for name in python:
            parts += [
                f"## `{name}`\n\n<table>",
                f'<tr><th><a href="../{python_file}">Python</a></th>'
                f'<th><a href="../{r_file}">R</a></th></tr>\n<tr><td valign="top">\n',
                f'```python\n{python[name]}\n```\n\n</td><td valign="top">\n',
                f"```r\n{r[name]}\n```\n\n</td></tr>\n</table>\n",
            ]
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_bytes(page().encode())
