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


def from_version_1(node: YamlNode) -> YamlNode:
    """`node` is an exercise, or a check in it."""
    fields = {key.text(): value for key, value in node.entries()}
    for key in ("checks", "either"):
        if key in fields:
            return _with_list(node, key, [from_version_1(item).raw for item in fields[key].items()])
    if "inspect" in fields and fields["inspect"].texts() == ["healthy"]:
        allowed = [item.raw for item in fields["allow"].items()] if "allow" in fields else []
        others = [_text(code, node) for code in CODES if code not in UNHEALTHY_IN_VERSION_1]
        return _with_list(node, "allow", allowed + others)
    return node


def _with_list(node: YamlNode, key: str, items: list[yaml.Node]) -> YamlNode:
    """A copy in which `key` has these items. Its parts keep their places in the file."""
    start = node.raw.start_mark
    pairs = [(name.raw, value.raw) for name, value in node.entries() if name.text() != key]
    pairs.append((_text(key, node), yaml.SequenceNode("tag:yaml.org,2002:seq", items, start)))
    return YamlNode(node.file, yaml.MappingNode(node.raw.tag, pairs, start))


def _text(text: str, beside: YamlNode) -> yaml.Node:
    return yaml.ScalarNode("tag:yaml.org,2002:str", text, beside.raw.start_mark)
