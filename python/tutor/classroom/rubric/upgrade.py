"""Turns an exercise of a version 1 rubric into version 2. No other code knows of version 1.

There, `inspect: healthy` meant only a few findings. So the upgrade allows all the others.
"""

import yaml

from tutor.checks.diagnose.findings import CODES
from tutor.classroom.rubric.nodes import YamlNode

UNHEALTHY_IN_VERSION_1 = {
    *("not-event-file", "corrupt", "non-finite", "truncated", "empty-run", "steps-go-back"),
    *("stuck-step", "concurrent-writers", "not-learning", "not-shown"),
}
SAYS = "inspect_log() finds no fault in the files, the steps or the learning"


def from_version_1(node: YamlNode) -> YamlNode:
    """`node` is an exercise, or a check in it."""
    fields = {key.text(): value for key, value in node.entries()}
    for key in ("checks", "either"):
        if key in fields:
            return _with(node, key, [from_version_1(item) for item in fields[key].items()])
    if "inspect" in fields and fields["inspect"].texts() == ["healthy"]:
        allowed = fields["allow"].items() if "allow" in fields else []
        others = [code for code in CODES if code not in UNHEALTHY_IN_VERSION_1]
        node = _with(node, "allow", [*allowed, *others])
        return _with(node, "says", fields.get("says", SAYS))
    return node


def _with(node: YamlNode, key: str, value: object) -> YamlNode:
    """A copy in which `key` has this value. What the file holds keeps its line, for messages."""
    start = node.raw.start_mark

    def raw(part: object) -> yaml.Node:
        if isinstance(part, YamlNode):
            return part.raw
        if isinstance(part, list):
            return yaml.SequenceNode("tag:yaml.org,2002:seq", [raw(item) for item in part], start)
        return yaml.ScalarNode("tag:yaml.org,2002:str", part, start)

    pairs = [(name.raw, old.raw) for name, old in node.entries() if name.text() != key]
    pairs.append((raw(key), raw(value)))
    return YamlNode(node.file, yaml.MappingNode(node.raw.tag, pairs, start))
