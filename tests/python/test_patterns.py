import pytest

from tutor.patterns import matches, matching, matching_any

NAMES = [
    "layer1/weights/mean",
    "layer2/biases",
    "layer10/biases",
    "loss[0]",
    "loss0",
    "why?",
    "a\nb",
]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("layer?/*", ["layer1/weights/mean", "layer2/biases"]),
        ("layer[2-9]/*", ["layer2/biases"]),
        ("*/mean", ["layer1/weights/mean"]),
        ("layer1", []),
        ("LOSS0", []),
        ("loss[0]", ["loss[0]"]),
        ("*[0]", ["loss[0]"]),
        ("*?", ["why?"]),
        ("a*", ["a\nb"]),
        ("loss[", []),
    ],
)
def test_the_names_that_a_pattern_means(pattern, expected):
    assert matching(pattern, NAMES) == expected


def test_one_name_matches_in_either_reading():
    assert matches("loss[0]", "loss[0]") and matches("loss0", "loss[0]")
    assert matches("accuracy[top 5]", "acc*[top ?]")
    assert not matches("loss1", "loss[0]")


def test_several_patterns_keep_the_order_of_the_names():
    assert matching_any(["why*", "layer2*", "*2/*"], NAMES) == ["layer2/biases", "why?"]
