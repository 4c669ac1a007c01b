import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutor.classroom.lessons.notebooks import as_qmd, edition
from tutor.classroom.lessons.source import LANGUAGES, read_lesson
from tutor.errors import TutorError

HEADER = "---\nversion: 1\n---\n"
ANSWERS = "".join(
    f"```{language} {role} 1.1\n{language}_{role}\n```\n"
    for language in LANGUAGES
    for role in ("starter", "solution", "wrong")
)
LESSON = f"""{HEADER}
# Title

Call {{{{`tf.add`||`tf$add`}}}}.

::: r
Only for R.
:::

## Next

~~~text
shown
~~~

```python
in_python
```

```r
in_r
```

{ANSWERS}
::: solution
Because.
:::
"""


def read(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "01-test.md"
    path.write_bytes(text.encode(encoding))
    return read_lesson(path)


def texts(lesson, language, **options):
    return [cell.text for cell in edition(lesson, language, **options)]


def test_each_reader_sees_only_their_own_edition(tmp_path):
    lesson = read(tmp_path, LESSON)
    shown = "## Next\n\n~~~text\nshown\n~~~"
    assert texts(lesson, "python") == [
        "# Title\n\nCall `tf.add`.",
        shown,
        "in_python",
        "python_starter",
        'tutor.check_exercise("1.1", "logs/1.1")',
    ]
    assert texts(lesson, "r", solutions=True) == [
        "# Title\n\nCall `tf$add`.\n\nOnly for R.",
        shown,
        "in_r",
        "r_solution",
        'check_exercise("1.1", "logs/1.1")',
        "Because.",
    ]


def test_quarto_gets_runnable_chunks(tmp_path):
    lesson = read(tmp_path, f"{HEADER}Prose.\n```r\n1 + 1\n```\n")
    assert as_qmd(edition(lesson, "r"), "r").endswith("---\n\nProse.\n\n```{r}\n1 + 1\n```\n")


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    text = f"{HEADER}Größe\n\n{ANSWERS}"
    assert read(tmp_path, text.replace("\n", "\r\n"), "utf-8-sig") == read(tmp_path, text)
    assert read(tmp_path, text.replace("r s", "r\xa0s") + "  \n") == read(tmp_path, text)
    with pytest.raises(TutorError, match="line 4: .*UTF-8"):
        read(tmp_path, text, "cp1252")


def test_one_language_and_no_wrong_answer_are_enough(tmp_path):
    text = f"{HEADER}```r  starter a \nx\n``` \n```r solution a\ny\n```\n"
    assert read(tmp_path, text).languages == ["r"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# No header\n", "start with three lines"),
        ("---\nversion: 2\n---\n", "upgrade tutor"),
        (f"{HEADER}\n```pyhton\nx\n```\n", "line 5: '```pyhton' opens no known"),
        (f"{HEADER}```r\nx\n\n```python\nx\n```\n", "line 4: close this block"),
        (f"{HEADER}::: r\nno end\n", "line 4: close this block with :::"),
        (f"{HEADER}```r\n```\n", "line 4: this cell is empty"),
        (HEADER + ANSWERS.replace("r wrong", "r starter"), "line 19: .* one starter in r"),
        (HEADER + ANSWERS.replace("r solution", "r wrong"), "line 4: .* one solution in r"),
        (f"{HEADER}- Try:\n  ```r solution 1.1\n  x\n  ```\n", "line 5: students would see"),
        (f"{HEADER}~~~r solution 1.1\nx\n~~~\n", "line 4: students would see"),
        ("---\nversion: 1\na: [\n---\n", "line 4: the header"),
    ],
)
def test_a_mistake_is_named_with_its_place(tmp_path, text, message):
    with pytest.raises(TutorError, match=f"01-test.md: .*{message}"):
        read(tmp_path, text)


PIECES = ["", "text", "## Heading", "```", "```r", "```python", ":::", "::: r", "~~~", "{{a||b}}"]


@given(st.lists(st.sampled_from(PIECES), max_size=12))
def test_any_source_gives_a_lesson_without_empty_cells_or_a_clear_error(tmp_path_factory, lines):
    try:
        lesson = read(tmp_path_factory.getbasetemp(), HEADER + "\n".join(lines))
    except TutorError as error:
        assert "line " in str(error)
    else:
        assert all(all(texts(lesson, language)) for language in LANGUAGES)
