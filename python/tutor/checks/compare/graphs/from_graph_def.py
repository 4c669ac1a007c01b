"""A GraphDef as ops, with the body of each function put in at each place that calls it.

TensorFlow makes up the names of functions, and orders their arguments by first use. Once a body
is joined to its caller, neither is left to compare.
"""

from collections.abc import Sequence
from typing import Any

from tutor.checks.compare.graphs.ops import MOST_OPS, SHAPES, Edge, Op
from tutor.checks.compare.graphs.settings import forget_names, settings_of
from tutor.errors import TutorError

_CALLS = {"PartitionedCall", "StatefulPartitionedCall"}
_CHOICES = {"If", "StatelessIf", "Case", "StatelessCase"}  # the first input picks the branch
_LOOPS = {"While", "StatelessWhile"}
_IN_ARGUMENT_ORDER = ("Tin", "Tout", "T", "output_shapes", SHAPES)
_INPUTS = {"Placeholder", "PlaceholderWithDefault", "_Arg", "IO Node"}  # the last is PyTorch's
_DEEPEST = 50


def ops_of(graph_def: Any) -> list[Op]:
    builder = _Builder({f.signature.name: f for f in graph_def.library.function})
    builder.add(graph_def.node, _Body("", {}, {}, ()))
    forget_names(builder.ops)
    return builder.ops


class _Body:
    """The top level of a graph, or one use of a function."""

    def __init__(
        self, scope: str, marks: dict[str, str], arguments: dict[str, Edge], calls: tuple[str, ...]
    ) -> None:
        self.scope, self.marks, self.arguments, self.calls = scope, marks, arguments, calls
        self.ops: dict[str, Op] = {}
        self.results: dict[Op, list[Op]] = {}  # of the ops that run functions


class _Builder:
    def __init__(self, functions: dict[str, Any]) -> None:
        self.functions = functions
        self.ops: list[Op] = []

    def add(self, nodes: Sequence[Any], body: _Body) -> None:
        if len(self.ops) + len(nodes) > MOST_OPS or len(body.calls) > _DEEPEST:
            raise TutorError(
                f"A graph has more than {MOST_OPS:,} ops, or functions more than {_DEEPEST} deep, "
                "which is too much to compare. Log the graph of a smaller part."
            )
        ops = [self._new_op(node, body) for node in nodes]
        for node, op in zip(nodes, ops, strict=True):
            for name in node.input:
                if name.startswith("^"):
                    op.waits_for.append(body.ops.get(name[1:]) or self.edge(name[1:], body).source)
                else:
                    op.inputs.append(self.edge(name, body))
            if functions := self._functions_of(node):
                self._join(op, functions, body)
            self.ops += [op, *body.results.get(op, [])]

    def edge(self, name: str, body: _Body) -> Edge:
        """`add`, `split:1`, or in a function `split:output:1`."""
        if name in body.arguments:
            return body.arguments[name]
        source, _, port = (name, "", "") if name in body.ops else name.partition(":")
        if source not in body.ops:  # a writer may leave nodes out
            body.ops[source] = self._joint(source, "an op outside the graph")
        op, last = body.ops[source], port.rpartition(":")[2] or "0"
        if last.isdecimal() and len(last) < 9 and int(last) < len(body.results.get(op, [])):
            return Edge(body.results[op][int(last)])
        return Edge(op, port or "0")

    def _new_op(self, node: Any, body: _Body) -> Op:
        has_scope = node.name.startswith(body.scope)  # a branch repeats it, and a call does not
        op = Op(node.name if has_scope else body.scope + node.name, node.op)
        op.settings = settings_of(node) | body.marks
        op.is_input = _is_input(node)
        op.closes_loop = node.op.endswith("NextIteration")
        functions = self._functions_of(node)
        if node.op in self.functions:  # TensorFlow 1 calls a function by its name
            op.type = "PartitionedCall"
        if functions and op.type in _CALLS | _CHOICES | _LOOPS:
            for name in _IN_ARGUMENT_ORDER:
                op.settings.pop(name, None)
            outputs = max(len(function.signature.output_arg) for function in functions.values())
            body.results[op] = [
                Op(op.name, op.type, inputs=[Edge(op)], is_joint=True) for _ in range(outputs)
            ]
        body.ops[node.name] = op
        return op

    def _functions_of(self, node: Any) -> dict[str, Any]:
        """By their role, such as `then_branch`."""
        if not self.functions:
            return {}
        names = {"f": node.op}
        for role, value in sorted(node.attr.items()):
            if not role.startswith("_") and value.func.name:
                names[role] = value.func.name
            names |= {f"{role} {n}": f.name for n, f in enumerate(value.list.func, 1)}
        return {role: self.functions[n] for role, n in names.items() if n in self.functions}

    def _join(self, op: Op, functions: dict[str, Any], outer: _Body) -> None:
        results = outer.results.get(op)
        given: list[Edge] = []
        if results is not None:
            own = int(op.type in _CHOICES)
            op.inputs, given = op.inputs[:own], op.inputs[own:]
        if op.type in _LOOPS:  # each variable has a first value, and one from the last round
            given = [Edge(self._joint(op.name, "loop variable", edge)) for edge in given]
            for result, variable in zip(results or [], given, strict=False):
                result.inputs.append(variable)
        for role, function in functions.items():
            returned = self._add_function(op, role, function, given, outer)
            if op.type in _LOOPS and role == "body":
                for variable, edge in zip(given, returned, strict=False):
                    variable.source.inputs.append(Edge(self._joint(op.name, "next round", edge)))
                    self.ops[-1].closes_loop = True
            elif op.type in _LOOPS or results is None:
                op.inputs += returned
            else:
                for result, edge in zip(results, returned, strict=False):
                    result.inputs.append(edge)

    def _add_function(
        self, op: Op, role: str, function: Any, given: list[Edge], outer: _Body
    ) -> list[Edge]:
        """Adds one use of a function, and gives the values that it returns."""
        signature = function.signature
        if signature.name in outer.calls:  # it calls itself
            return []
        names = [argument.name for argument in signature.input_arg]
        arguments = dict(zip(names, given, strict=False))
        for number, name in enumerate(names[len(given) :], 1):  # as of a data set's map()
            arguments[name] = Edge(self._joint(op.name, f"argument {number}"))
        marks = outer.marks if op.type in _CALLS else {"place": role}
        body = _Body(op.scope and op.scope + "/", marks, arguments, (*outer.calls, signature.name))
        self.add(function.node_def, body)
        op.waits_for += [self.edge(name, body).source for name in function.control_ret.values()]
        return [self.edge(function.ret.get(out.name, ""), body) for out in signature.output_arg]

    def _joint(self, name: str, kind: str, *inputs: Edge) -> Op:
        self.ops.append(Op(name, kind, inputs=[*inputs], is_joint=True))
        return self.ops[-1]


def _is_input(node: Any) -> bool:
    """Variables and other captured tensors are placeholders too, in the order of first use."""
    if node.op not in _INPUTS or (node.op == "IO Node" and node.input):
        return False
    if any(value.type == 20 for value in node.attr.values()):  # DT_RESOURCE
        return False
    if "_user_specified_name" in node.attr:
        return not node.attr["_user_specified_name"].s.isdigit()
    return node.op != "_Arg"
