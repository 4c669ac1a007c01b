"""Why the Projector tab will be empty, or will show an error in place of the points."""

import os
import posixpath
import re
from collections.abc import Iterator
from pathlib import PureWindowsPath
from typing import Any

from tutor.checks.diagnose.findings import Finding
from tutor.checks.diagnose.projector_tables import ProjectorError, check_labels, count_rows, lines
from tutor.locales import later, phrase
from tutor.logs import Log, Source, limits
from tutor.logs.checkpoint_index import variable_shapes
from tutor.logs.projector import parse_config
from tutor.logs.reader import all_files
from tutor.logs.sources import PROJECTOR_CONFIG, composed

_PLUGIN_FOLDER = re.compile(r"(^|/)plugins/org_tensorflow_tensorboard_projector$")
_CHECKPOINT_FIX = later(
    "Save the embedding with tf.train.Checkpoint(...).save() into this folder, or write it as a "
    "table with tabs and name that in tensor_path."
)


def projector_findings(log: Log) -> Iterator[Finding]:
    with all_files(log.path) as files:
        for path in log.projector_configs:
            folder = ProjectorFolder(log, files, posixpath.dirname(path))
            try:
                folder.check()
            except ProjectorError as error:
                yield Finding("projector", "warning", folder.run, None, *error.args)


class ProjectorFolder:
    """A folder with a config. No file outside the log is opened, whatever the config names."""

    def __init__(self, log: Log, files: dict[str, Source], path: str) -> None:
        self.log, self.files, self.path = log, files, composed(path)
        self.home = _PLUGIN_FOLDER.sub("", self.path) or "."  # TensorFlow 1 used that subfolder
        self.run = self.home if self.home in log.runs else None
        self.top = os.path.realpath(os.path.expanduser(log.path))
        self.config = posixpath.join(self.path, PROJECTOR_CONFIG)

    def check(self) -> None:
        """Raises ProjectorError for the first fault."""
        try:
            config = parse_config("".join(lines(self.files[self.config])))
        except ValueError as error:
            fix = phrase(
                "Mend that place. Save it as UTF-8 without a BOM, and write / in paths, not \\."
            )
            raise ProjectorError(f"{self.config} cannot be read ({error}).", fix) from None
        if config.embeddings and self.home != "." and not self.run:
            raise ProjectorError(
                f"TensorBoard does not find {self.config}: it looks only in the folder that it "
                "was given, and in folders with an event file.",
                phrase(
                    "Start TensorBoard on '{folder}' itself, or move its files one folder up.",
                    folder=self.home,
                ),
            )
        for embedding in config.embeddings:
            points = self._points(embedding, config)
            if embedding.sprite.image_path:
                self._find(embedding.sprite.image_path)
            if embedding.metadata_path:
                labels = self._find(embedding.metadata_path)
                if points is not None:
                    check_labels(labels, points)

    def _points(self, embedding: Any, config: Any) -> int | None:
        if embedding.tensor_path:
            table = self._find(embedding.tensor_path)
            is_binary = embedding.tensor_shape and not table.path.endswith((".tsv", ".txt", ".csv"))
            return embedding.tensor_shape[0] if is_binary else count_rows(table)
        name = embedding.tensor_name.removesuffix(":0")
        shapes = self._checkpoint_shapes(config.model_checkpoint_path)
        if shapes is None or not name:
            return None
        if len(shapes.get(name, [])) == 2:
            return shapes[name][0]
        tables = [key for key, shape in shapes.items() if len(shape) == 2 and "_SLOT" not in key]
        raise ProjectorError(
            f"{self.config} names '{name}', but the checkpoint has no table of that name.",
            phrase("Set tensor_name to one that it has: {names}", names=", ".join(tables[:3]))
            if tables
            else phrase(_CHECKPOINT_FIX),
        )

    def _checkpoint_shapes(self, named: str) -> dict[str, list[int]] | None:
        """None if the checkpoint may be fine, but is not ours to read."""
        prefixes = [os.path.abspath(named)] if named else list(self._newest_checkpoints())
        for prefix in prefixes:
            if index := self.files.get(self._in_log(prefix + ".index")):
                with index.open() as stream:
                    return variable_shapes(stream.read(limits.PROJECTOR_INDEX_BYTES))
            if os.path.exists(prefix + ".index"):
                return None
        if prefixes:
            raise ProjectorError(
                f"TensorBoard cannot open the checkpoint '{named or prefixes[0]}', so the "
                "Projector tab is empty. The log was moved, or the checkpoint was deleted.",
                phrase(_CHECKPOINT_FIX),
            )
        if self.home == "." and os.path.exists(os.path.join(self.top, os.pardir, "checkpoint")):
            return None
        by_keras = any("keras_embedding.ckpt" in path for path in self.files)
        raise ProjectorError(
            f"{self.config} gives no tensor_path, and there is no TensorFlow checkpoint beside "
            "it, so the Projector tab is empty."
            + " Keras's embeddings_freq saves none that TensorBoard finds."
            * by_keras,
            phrase(_CHECKPOINT_FIX),
        )

    def _newest_checkpoints(self) -> Iterator[str]:
        """A file `checkpoint` names the newest. TensorBoard also tries the folder above."""
        for folder in (self.home, posixpath.dirname(self.home)):
            if state := self.files.get(posixpath.normpath(posixpath.join(folder, "checkpoint"))):
                text = "".join(lines(state))
                if found := re.search(r'^model_checkpoint_path: "(.*)"', text, re.MULTILINE):
                    name = found[1].encode().decode("unicode_escape", "replace")  # \355 is a byte
                    name = name.encode("latin-1", "replace").decode(errors="replace")
                    yield os.path.join(self.top, folder, name)

    def _in_log(self, path: str) -> str:
        """An absolute path as the log would name it. One outside the log stays absolute."""
        path = os.path.normpath(path)
        for top in (self.top, os.path.abspath(os.path.expanduser(self.log.path))):
            if path.startswith(top + os.sep):
                return composed(path.removeprefix(top + os.sep).replace(os.sep, "/"))
        return path

    def _find(self, name: str) -> Source:
        path = self._in_log(
            os.path.join(self.top, self.path, os.path.expanduser(name.replace("\0", "")))
        )
        is_inside = not os.path.isabs(path) and (not self.path or path.startswith(self.path + "/"))
        if is_inside and path in self.files:
            return self.files[path]
        bare = PureWindowsPath(name).name
        is_beside = posixpath.join(self.path, bare) in self.files
        why = (
            "there is no such file. Paths in it start from its own folder"
            if is_inside
            else "that lies outside its folder, which TensorBoard 2.21 and later refuse"
        )
        raise ProjectorError(
            f"TensorBoard cannot open '{name}', which {self.config} names: {why}.",
            phrase("Write just '{name}'.", name=bare)
            if is_beside
            else phrase("Put '{name}' beside it, and name it so.", name=bare),
        )
