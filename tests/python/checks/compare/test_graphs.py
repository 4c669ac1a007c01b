"""`tutor validate --graph`, on graphs that TensorFlow and Keras really wrote."""

import random

import pytest
from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.compat.proto.graph_pb2 import GraphDef

import event_files as ev
import tutor
from demos import ROOT
from tutor import TutorError, validate_logs
from tutor.checks.compare.graphs import from_graph_def
from tutor.checks.compare.graphs.contrast import contrast
from tutor.checks.compare.graphs.matching import first_mismatch
from tutor.cli import main
from tutor.logs import load_log

DEMO = ROOT / "tests/released/6e257af/run"
LOSS = ev.scalars("loss", [0.75, 0.5])


@pytest.fixture(scope="module")
def tf():
    tutor.load_tensorflow()
    import tensorflow

    return tensorflow


def program(tf, change):
    """A nested function, a branch and a loop, with one change."""
    w, u = (tf.Variable(tf.ones((3, 5 if change == "shape" else 4))) for _ in "wu")

    @tf.function(autograph=False)
    def layer(x):
        with tf.name_scope("layer1"):
            q, p = (x @ u, x @ w) if change == "order" else reversed((x @ w, x @ u))
            return (tf.sigmoid if change == "op" else tf.nn.relu)(p) - q

    @tf.function(autograph=False)
    def step(x, y):
        h = layer(y - x if change == "edge" else x - y)
        with tf.name_scope("head"):
            h = tf.nn.softmax(h) if change == "extra" else h
            total, top = tf.reduce_sum(h), tf.reduce_max(h)

            def then():
                if change == "order":  # so the branch's arguments come in another order
                    right = top * 2.0
                    return total * 2.0 - right
                return total * (3.0 if change == "constant" else 2.0) - top * 2.0

            z = tf.cond(total > 0, then, lambda: total)
            (z,) = tf.while_loop(
                lambda z: z < 0, lambda z: [z + (top if change == "loop" else 1)], [z]
            )
            tf.debugging.assert_greater(z, -1.0)
            z = tf.nn.leaky_relu(z, 0.1 if change == "attribute" else 0.2)
            return tf.cast(z, tf.int32 if change == "dtype" else tf.float64)

    return step


@pytest.mark.slow
@pytest.mark.parametrize("how", ["graph", "trace"])
def test_each_change_to_a_function_is_named(tf, tmp_path, how, snapshot):
    changes = ["order", "op", "extra", "edge", "shape", "constant", "loop", "attribute", "dtype"]
    x = tf.ones((2, 3))
    for change in ["none", "again", *changes]:
        step = program(tf, change)
        writer = tf.summary.create_file_writer(str(tmp_path / change))
        with writer.as_default():
            if how == "graph":
                tf.summary.graph(step.get_concrete_function(x, x).graph)
            else:
                tf.summary.trace_on()
                step(x + 0 if change == "again" else x, x)  # an eager op is no part of it
                tf.summary.trace_export(change, step=0)
        writer.close()
    found = {
        change: validate_logs(tmp_path / "none", tmp_path / change, graph=True)
        for change in ["again", *changes]
    }
    assert [change for change, result in found.items() if result] == ["again", "order"]
    assert {c: [d.message for d in result.differences] for c, result in found.items()} == snapshot


@pytest.mark.slow
def test_keras_s_callback_whatever_numbers_the_layers_got(tf, tmp_path):
    keras = tf.keras
    for name, activation, factor in (
        ("a", "relu", 2),
        ("b", "relu", 2),
        ("c", "tanh", 2),
        ("d", "relu", 3),
    ):
        inputs = keras.Input((4,))
        shared = keras.Sequential([keras.layers.Dense(4, activation=activation)])
        model = keras.Model(inputs, shared(shared(inputs) * factor))
        keras.callbacks.TensorBoard(tmp_path / name).set_model(model)
    assert not validate_logs(tmp_path / "a", tmp_path / "b")  # as the scopes have other numbers
    assert validate_logs(tmp_path / "a", tmp_path / "b", graph=True)
    first = validate_logs(tmp_path / "a", tmp_path / "c", graph=True).first_divergence
    assert (first.a, first.b) == ("Dense with activation relu", "Dense with activation tanh")
    assert not validate_logs(tmp_path / "a", tmp_path / "d", graph=True)


def mismatch(a, b):
    found = first_mismatch(from_graph_def.ops_of(a), from_graph_def.ops_of(b))
    return found and contrast(*found)


def demo_graph():
    return GraphDef.FromString(load_log(DEMO).runs["train"].graphs[0].data)


def test_names_and_order_do_not_matter():
    graph, mixed = demo_graph(), demo_graph()
    for node in mixed.node:
        node.name += "_7"
        node.input[:] = ["{}_7{}{}".format(*name.partition(":")) for name in node.input]
    nodes = random.Random(0).sample(list(mixed.node), len(mixed.node))
    assert mismatch(graph, GraphDef(node=nodes, library=mixed.library)) is None


@pytest.mark.parametrize("seed", range(15))
def test_any_one_change_to_the_demo_is_found(seed):
    choose, changed = random.Random(seed).choice, demo_graph()
    if seed % 3 == 0:
        node = choose(changed.node)
        node.op = "Other"
    elif seed % 3 == 1:
        node = choose([node for node in changed.node if "T" in node.attr])
        node.attr["T"].type = 19
    else:
        node = choose([node for node in changed.node if len(set(node.input)) == 2])
        node.input[0] = node.input[1]
    assert node.name.partition("/")[0] in mismatch(demo_graph(), changed).message


def graph_of(*nodes):
    return GraphDef.FromString(ev.graph(*nodes).graph_def)


def test_one_shared_op_is_not_two_alike():
    sources = [("r", "Random", []), ("s", "Random", [])]
    assert mismatch(*(graph_of(*sources, ("add", "Add", ["r", name])) for name in "rs"))


def test_loops_and_control_edges():
    def loop(back, *control):
        body = [("f", "Neg", ["m"]), ("g", "Abs", ["m", *control])]
        ends = [("n", "NextIteration", [back]), ("z", "Sink", ["f", "g"])]
        return graph_of(("x", "Const", []), ("m", "Merge", ["x", "n"]), *body, *ends)

    assert mismatch(loop("f"), loop("f")) is None
    assert mismatch(loop("f"), loop("g")) and mismatch(loop("f"), loop("f", "^f"))


def test_a_constant_is_compared_by_value_to_its_last_element():
    def constant(**values):
        tensor = {"dtype": "DT_UINT8", "tensor_shape": {"dim": [{"size": 99}]}, **values}
        return GraphDef(node=[{"name": "c", "op": "Const", "attr": {"value": {"tensor": tensor}}}])

    assert mismatch(constant(int_val=[1]), constant(tensor_content=b"\1" * 99)) is None
    assert mismatch(constant(int_val=[1]), constant(tensor_content=b"\1" * 98 + b"\2"))


def test_without_the_flag_a_graph_is_only_a_cause(tmp_path, snapshot, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, op, loss in (("a", "Relu", LOSS), ("b", "Sigmoid", LOSS), ("c", "Sigmoid", LOSS[:1])):
        graph = ev.graph("x", (f"layer1/{op}", op, ["x"]))
        ev.write_events(name, graph, loss, [] if loss is LOSS else ev.scalar("loss", 0.6, 1))
    assert main(["validate", "a", "b", "--level", "values"]) == 0
    assert main(["validate", "a", "b", "--graph", "--tags", "loss"]) == 1
    assert main(["validate", "a", "c", "--level", "values"]) == 1
    assert capsys.readouterr().out == snapshot


@pytest.mark.parametrize("nothing", [[], [Event(graph_def=b"")]])
def test_no_graph_is_never_the_same_graph(tmp_path, nothing):
    for name, events in (("a", nothing), ("b", nothing), ("c", [ev.graph("x")])):
        ev.write_events(tmp_path / name, LOSS, events)
    with pytest.raises(TutorError, match="graph"):
        validate_logs(tmp_path / "a", tmp_path / "b", graph=True)
    result = validate_logs(tmp_path / "a", tmp_path / "c", graph=True)
    assert [difference.code for difference in result.differences] == ["graph-missing"]
    with pytest.raises(TutorError, match="excluded"):
        validate_logs(tmp_path / "a", tmp_path / "c", graph=True, exclude="graph")


@pytest.mark.parametrize("seed", range(3))
def test_a_graph_of_any_shape_equals_itself_and_compares_with_any_other(seed):
    """With cycles, repeated names, edges from nowhere, and functions that call themselves."""
    choose = random.Random(seed).choice
    kinds = ["Add", "NextIteration", "While", "If", "PartitionedCall", "MapDataset", "f", "_Arg"]
    edges = ["a", "b:1", "c:output:0", "^a", "^gone", "x", ""]

    def nodes():
        return [
            {
                "name": choose("abc"),
                "op": choose(kinds),
                "input": [choose(edges) for _ in range(choose(range(4)))],
                "attr": {choose(["f", "body", "cond"]): {"func": {"name": choose("fgh")}}},
            }
            for _ in range(3)
        ]

    def graph():
        arguments = {"input_arg": [{"name": "x"}], "output_arg": [{"name": "y"}]}
        functions = [
            {"signature": {"name": name, **arguments}, "node_def": nodes(), "ret": {"y": "a"}}
            for name in "fg"
        ]
        return GraphDef(node=nodes(), library={"function": functions})

    for _ in range(25):
        a, b = graph(), graph()
        assert mismatch(a, a) is None
        assert mismatch(a, b).message and mismatch(b, a).message


def test_an_added_op_is_told_from_a_replaced_one():
    def chain(*kinds):
        return graph_of("0", *((f"{n + 1}", kind, [f"{n}"]) for n, kind in enumerate(kinds)))

    assert mismatch(chain("Neg", "Neg"), chain("Abs", "Neg"))[1:] == ("Neg", "Abs")
    assert mismatch(chain("Neg", "Neg"), chain("Abs", "Neg", "Neg"))[1:] == (None, "Abs")
