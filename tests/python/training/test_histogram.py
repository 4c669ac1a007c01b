"""fast_histogram against tf.summary.histogram."""

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import example, given, settings
from hypothesis import strategies as st
from tensorboard.plugins.histogram.summary_v2 import _buckets as stock_table

import tutor
from demos import assert_identical
from tutor.training.histogram import XLA_FROM_SIZE, bucket_table

INF, NAN = float("inf"), float("nan")
traced_table = tf.function(lambda data: bucket_table(data, 30))


def on_the_edges(low, high, dtype=np.float32):
    """The 31 edges, each with its two neighbours in this type."""
    edges = np.linspace(low, high, 31).astype(dtype)
    around = [np.nextafter(edges, dtype(side)) for side in (-INF, INF)]
    return np.clip(np.concatenate([edges, *around]), edges.min(), edges.max()).tolist()


float32s = st.floats(width=32)
edges = st.builds(on_the_edges, st.integers(-99, 0), st.floats(1, 2**20, width=32))
value_lists = st.lists(float32s, max_size=40) | edges | st.lists(st.integers(0, 90), max_size=40)


def hard_cases(test):
    cases = [[7.0], [0.1] * 9, [-3e38, 3e38, 0], [1, NAN, 2], [1, 2, INF], [-INF, 1], [INF, INF]]
    for values in [*cases, on_the_edges(0, 3), list(range(0, 1471, 49))]:
        test = example(values=values)(test)
    return test


@settings(max_examples=150)
@given(values=value_lists)
@example(values=[])
@hard_cases
def test_same_buckets(values):
    data = np.array(values, np.float32)
    np.testing.assert_array_equal(bucket_table(data, 30), stock_table(data, 30))


@settings(max_examples=80)
@given(values=value_lists.filter(len))
@hard_cases
def test_same_buckets_from_the_xla_kernel(values):
    data = np.resize(np.array(values, np.float32), XLA_FROM_SIZE)
    np.testing.assert_array_equal(traced_table(data), stock_table(data, 30))
    library = traced_table.get_concrete_function(data).graph.as_graph_def().library
    assert any("_XlaMustCompile" in function.attr for function in library.function)


@pytest.mark.parametrize("size", [XLA_FROM_SIZE + 1, XLA_FROM_SIZE + 2])
def test_a_large_traced_tensor_may_be_of_odd_or_even_size(size):
    data = np.random.default_rng(0).normal(size=size).astype(np.float32)
    np.testing.assert_array_equal(traced_table(data), stock_table(data, 30))


def test_counts_are_exact_where_the_xla_kernels_sums_wrap_around():
    data = np.full(6_000_000, 30, np.float32)  # 3 million pairs in cell 1,857
    data[:3] = 0, 1, 1
    counts = traced_table(data)[:, 2]
    np.testing.assert_array_equal(counts, [1, 2, *[0] * 27, 6_000_000 - 3])


@settings(max_examples=60)
@given(
    values=st.lists(st.floats(-1e300, 1e300).filter(lambda x: x == 0 or abs(x) > 1e-280))
    | st.builds(on_the_edges, st.floats(-9, 0), st.floats(1, 9), st.just(np.float64)),
    buckets=st.sampled_from([1, 2, 7, 30]),
)
def test_same_buckets_in_double_precision(values, buckets):
    data = np.array(values, np.float64)
    np.testing.assert_array_equal(bucket_table(data, buckets), stock_table(data, buckets))


def test_it_writes_the_same_log(tmp_path):
    data = [tf.Variable([[1.5, 2], [3, 9]]), [1, 5, 5], [True, False], tf.ones(3, tf.float16), 4.0]
    for name, histogram in [("fast", tutor.fast_histogram), ("stock", tf.summary.histogram)]:
        with tf.summary.create_file_writer(str(tmp_path / name)).as_default(), tf.name_scope("a"):
            for step, values in enumerate(data):
                assert histogram("my values", values, step, buckets=7, description="About")
    assert_identical(tmp_path / "fast", tmp_path / "stock")
    assert not tutor.fast_histogram("no writer", [1.0], step=0)


def test_zero_buckets_are_refused():
    with pytest.raises(tutor.TutorError, match="from 1 up"):
        tutor.fast_histogram("x", [1.0], step=0, buckets=0)


def test_counting_stays_on_the_cpu_for_a_deterministic_gpu():
    for size in (10, XLA_FROM_SIZE):
        traced = traced_table.get_concrete_function(tf.zeros(size)).graph.as_graph_def()
        (kernel,) = [f for f in traced.library.function if "histogram" in f.signature.name]
        counters = [node for node in kernel.node_def if node.op in ("Bincount", "PartitionedCall")]
        assert [node.device for node in counters] == ["/device:CPU:0"]
