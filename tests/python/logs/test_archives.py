import io
import zipfile

import pytest

from tutor.logs.archives import zip_entries


def zip_from_windows(names, encoding):
    """zipfile writes only UTF-8, so the names go in as placeholders of the same length."""
    stored = {bytes([65 + i]) * len(n.encode(encoding)): n for i, n in enumerate(names)}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for placeholder in stored:
            archive.writestr(placeholder.decode(), b"")
    data = buffer.getvalue()
    for placeholder, name in stored.items():
        data = data.replace(placeholder, name.encode(encoding))
    return zipfile.ZipFile(io.BytesIO(data))


@pytest.mark.parametrize("slash", ["/", "\\"])
@pytest.mark.parametrize(
    ("encoding", "folders"),
    [
        ("cp850", ["Étudiant Un", "Schüler Zwei"]),
        ("cp850", ["año"]),
        ("cp949", ["학생하나", "학생둘"]),
        ("cp949", ["학생"]),
        ("cp949", ["학생_01"]),
        ("cp866", ["Студент Один", "Студент Два"]),
        ("cp866", ["опыт"]),
        ("gbk", ["学生一", "学生二"]),
        ("cp932", ["学生いち", "学生に", "表示"]),  # the last holds a backslash's byte
        ("utf-8", ["학생하나", "Étudiant Un"]),
    ],
)
def test_names_are_those_that_the_maker_saw(encoding, folders, slash):
    paths = [(folder, "train", "events.out.tfevents.1.laptop") for folder in folders]
    archive = zip_from_windows([slash.join(path) for path in paths], encoding)
    assert [entry.parts for entry in zip_entries(archive)] == paths
