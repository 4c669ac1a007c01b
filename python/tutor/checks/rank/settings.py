"""The settings of a training: its hyperparameters, the demo's flags and the callback's record."""

import re
import zlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tutor.checks.diagnose import tags
from tutor.checks.diagnose.trainings import folders_above
from tutor.logs import Log, Run
from tutor.logs.set_up import TAG, LayerFacts, Numbers, SetUp

Values = dict[str, Any]
_LOGGED = "logged"
# These say where and when files are written or read. The column `data` tells if the data differs.
_OF_FILES = {"log_dir", "logdir", "output_dir", "save_dir", "summaries_dir"}
_FLAGS_OF_FILES = _OF_FILES | {"data_dir", "resume", "resume_from", "checkpoint_every", "profile"}
_SEED = re.compile(r"(?i)(.*[^a-z])?(seed|random_state)")
_SEED_OF_INITIALIZER = re.compile(r"(, )?\bseed=\d+")


@dataclass
class Settings:
    # Settings compare only within a part. So Adam's `beta_1` is no difference from SGD.
    parts: dict[str, Values]
    first_weights: str | None = None  # a fingerprint

    @property
    def seed(self) -> str | None:
        """What was recorded of it: the settings with that name, and the first weights."""
        seeds = [item for part in self.parts.values() for item in part.items() if is_seed(item[0])]
        return str([seeds, self.first_weights]) if seeds else self.first_weights

    @property
    def all_but_seed(self) -> str:
        items = [(key, *item) for key, part in self.parts.items() for item in part.items()]
        return str(sorted(item for item in items if not is_seed(item[1])))

    def values(self, *, logged: bool) -> Values:
        parts = [part for key, part in self.parts.items() if (key == _LOGGED) == logged]
        return {name: value for part in parts for name, value in part.items()}


def is_seed(name: str) -> bool:
    return bool(_SEED.fullmatch(name))


def data_codes(records: Mapping[str, SetUp]) -> dict[str, str]:
    """For the inputs and labels of each training, however the rows are shuffled or split.

    Such a code cannot see labels that changed places. So the order counts among trainings that
    share a code, if two of them have the same inputs with other labels.
    """
    by_code: dict[int, dict[str, tuple]] = {}
    for folder, record in records.items():
        if record.is_whole:
            parts = [part for part in (record.data, record.held_out) if part]
            inputs = [array for part in parts for array in part.inputs if array]
            labels = [array for part in parts for array in part.labels if array]
            unordered = sum(array.unordered for array in inputs + labels)
            by_code.setdefault(unordered, {})[folder] = _fingerprints(inputs), _fingerprints(labels)
    codes = {}
    for unordered, pairs in by_code.items():
        has_other_labels = len(set(pairs.values())) > len({pair[0] for pair in pairs.values()})
        for folder, pair in pairs.items():
            codes[folder] = _code(pair if has_other_labels else unordered)
    return codes


def read_settings(
    log: Log, folder: str, runs: list[Run], record: SetUp | None, data_code: str | None
) -> Settings:
    settings = Settings({})
    above = [log.runs[name] for name in folders_above(folder) if name in log.runs]
    sources = [run for run in above if not _has_scalars(run)] + runs
    if hparams := {name: value for run in sources for name, value in run.hparams.items()}:
        settings.parts[_LOGGED] = _plain(dict(sorted(hparams.items())), _OF_FILES)
    if manifest := log.manifests.get(folder):
        data = {"data": _code(manifest.get("data_checksum"))}
        settings.parts["demo"] = _plain(manifest.get("flags", {}) | data, _FLAGS_OF_FILES)
    if record:
        settings.parts |= _of_record(record, data_code)
        if max(len(run.series.get(TAG, ())) for run in runs) == 1:  # a later fit() starts trained
            settings.first_weights = record.first_weights
    return settings


def varying_columns(rows: Sequence[Settings], taken: Collection[str]) -> dict[str, list]:
    """A column for each setting that varies, under a name that is not `taken`."""
    logged, recorded = _varying(rows, logged=True), _varying(rows, logged=False)
    if len({key for row in rows for key in row.parts if key.startswith("layers ")}) == 1:
        recorded.pop("layers", None)  # only their sizes differ, which have columns of their own
    recorded = {n: column for n, column in recorded.items() if not _is_logged(n, column, logged)}
    columns: dict[str, list] = {}
    for prefix, found in (("setting_", logged), ("recorded_", recorded)):
        for name, column in found.items():
            while not name or name in taken or name in columns:
                name = prefix + name
            columns[name] = column
    return columns


def _has_scalars(run: Run) -> bool:
    return any(series.kind == "scalar" for series in run.series.values())


def _varying(rows: Sequence[Settings], logged: bool) -> dict[str, list]:
    firsts: dict[str, Values] = {}
    names: list[str] = []
    for row in rows:
        for key, part in row.parts.items():
            if (key == _LOGGED) == logged:
                first = firsts.setdefault(key, part)
                names += [name for name in first | part if first.get(name) != part.get(name)]
    values = [row.values(logged=logged) for row in rows]
    return {name: [own.get(name) for own in values] for name in dict.fromkeys(names)}


def _is_logged(name: str, column: list, logged: dict[str, list]) -> bool:
    """A logged column has the same values, under a name for the same thing."""
    for other, values in logged.items():
        is_rate = name == "learning_rate" and tags.is_rate(other)
        if is_rate or f"_{name}".endswith(f"_{other.lower()}"):  # as `layer1_units` and `units`
            pairs = zip(column, values, strict=True)
            if all(own is None or _roughly(own) == _roughly(theirs) for own, theirs in pairs):
                return True
    return False


def _roughly(value: Any) -> str:
    """The record has `Adam` for `adam`, and a rate with the digits of a float32."""
    return f"{value:.5g}" if isinstance(value, float) else str(value).lower()


def _plain(values: Values, left_out: Collection[str]) -> Values:
    return {name: _cell(value) for name, value in values.items() if name not in left_out}


def _cell(value: Any) -> Any:
    """TensorBoard stores 32 as 32.0. What is neither text nor a usual number becomes text."""
    if not (isinstance(value, int | float) and abs(value) < 2**53):
        return str(value)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _of_record(record: SetUp, data_code: str | None) -> dict[str, Values]:
    optimizer, batches = dict(record.optimizer), dict(record.batches)
    if "batch_size" in batches:
        batches.pop("steps_per_epoch", None)  # it follows from that
    main: Values = {
        "optimizer": optimizer.pop("kind", None),
        "learning_rate": optimizer.pop("learning_rate", None),
        **batches,
        "loss": ", ".join(output.loss for output in record.outputs),
        "layers": ", ".join(map(_kind_and_size, record.layers)),
        "data": data_code,
    }
    of_loss: Values = {}
    for output in record.outputs:
        of_loss |= {"from_logits": output.from_logits}
        of_loss |= {f"loss_{name}": value for name, value in output.loss_settings.items()}
    of_layers: Values = {}
    for number, layer in enumerate(record.layers, 1):  # Keras names each model's layers anew
        own = layer.settings | {"activation": layer.activation, "trainable": layer.trainable}
        for name, value in own.items():
            if isinstance(value, str):
                value = _SEED_OF_INITIALIZER.sub("", value)
            of_layers[f"layer{number}_{name}"] = value
    return {
        "record": main,
        f"optimizer {main['optimizer']}": optimizer,
        f"loss {main['loss']}": of_loss,
        f"layers {[layer.kind for layer in record.layers]}": of_layers,
    }


def _kind_and_size(layer: LayerFacts) -> str:
    size = layer.settings.get("units") or layer.settings.get("filters")
    return f"{layer.kind}({size})" if size else layer.kind


def _fingerprints(arrays: list[Numbers]) -> tuple[str, ...]:
    return tuple(array.fingerprint for array in arrays)


def _code(fingerprint: object) -> str:
    """The letter keeps a spreadsheet from taking it for a number."""
    return f"x{zlib.crc32(ascii(fingerprint).encode()):08x}"
