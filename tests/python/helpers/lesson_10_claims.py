"""What lesson 10's prose says of its examples."""

import pytest

import tutor
from lesson_claims import curves


def claims(logs):
    """Takes the folder logs/10. The scores on the test set are printed, and are in no log."""
    value = curves(logs)
    linear = value["linear", "mae", 0]
    assert linear == pytest.approx(265, abs=0.5)

    network = value["network/validation", "mae"]
    assert (len(network), network.idxmin()) == (10, 4)
    assert network[4] == pytest.approx(252, abs=2)
    assert network[9] == pytest.approx(linear, abs=5)
    assert value["network/train", "mae", 9] == pytest.approx(200, abs=10)

    def starts(units):
        return [value[f"search/units{units}_seed{seed}/validation", "mae", 0] for seed in (1, 2, 3)]

    assert min(starts(4)) > max(starts(32))
    runs = tutor.compare_runs(logs / "search")
    winner = runs.iloc[0]
    assert (winner["layer1_units"], winner["finding"]) == (4, "overfitting (note)")
    assert winner["best"] == pytest.approx(245, abs=2)
    small = runs[runs["layer1_units"] == 4]["best"]
    assert small.max() - small.min() == pytest.approx(20, abs=3)

    sizes = tutor.compare_runs(logs / "search", group_seeds=True)
    assert sizes["mean"].diff().iloc[1] == pytest.approx(10, abs=2)
    assert any(note.startswith("Cannot tell") for note in sizes.notes)
