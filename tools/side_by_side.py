"""Regenerates, from the twins' source, docs/side-by-side.md and the files of `tutor demo`.

usage: python3 run.py exec python tools/side_by_side.py
"""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parent.parent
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
PYTHON_COPY = '''\
"""MNIST with summaries: 784 pixels -> 500 hidden units -> dropout -> 10 digits.

This copy is yours to change. Its twin is mnist_summaries.R. To train both and compare their logs:

    python mnist_summaries.py --max_steps 100
    Rscript mnist_summaries.R --max_steps 100
    tutor validate --level values --graph

--help lists the flags. In a clone of tutor, put `python3 run.py exec` before each command.
"""

from collections.abc import Callable
from typing import Any

import tutor

tutor.load_tensorflow()  # without its start-up notices

import tensorflow as tf  # noqa: E402


{}


if __name__ == "__main__":
    tutor.run_from_shell(train_mnist)
'''
R_COPY = """\
# MNIST with summaries: 784 pixels -> 500 hidden units -> dropout -> 10 digits.
#
# This copy is yours to change. Its twin is mnist_summaries.py. To train both and compare the logs:
#
#     python mnist_summaries.py --max_steps 100
#     Rscript mnist_summaries.R --max_steps 100
#     tutor validate --level values --graph
#
# --help lists the flags. In a clone of tutor, put `python3 run.py exec` before each command.

library(tutor)
library(tensorflow)

{}

run_from_shell(train_mnist)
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


def python_copy() -> str:
    sources = [(ROOT / file).read_text(encoding="utf-8") for file in list(TWINS)[1:]]
    bodies = [source[source.index("\ndef ") + 1 :].rstrip() for source in sources]
    return PYTHON_COPY.format("\n\n\n".join(bodies).replace(" name_scope(", " tf.name_scope("))


def r_copy() -> str:
    sources = [(ROOT / file).read_text(encoding="utf-8") for file in list(TWINS.values())[1:]]
    code = "\n".join(source.partition("\n\n")[2] for source in sources)
    code = re.sub(r"^#' (.*)\n(#'.*\n)+", r"# \1.\n", code, flags=re.M)  # a help text's title stays
    # The package checks its users' arguments, and loads TensorFlow for them. A script need not.
    code = code.replace("one_whole(", "as.integer(").replace("  load_tensorflow()\n", "")
    return R_COPY.format(code.replace("(name_scope(", "(tf$name_scope(").rstrip())


def generated() -> dict[Path, str]:
    copies = ROOT / "python" / "tutor" / "mnist" / "handout"
    return {
        ROOT / "docs" / "side-by-side.md": page(),
        copies / "mnist_summaries.py": python_copy(),
        copies / "mnist_summaries.R": r_copy(),
    }


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_bytes(text.encode())
