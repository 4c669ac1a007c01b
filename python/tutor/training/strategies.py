"""Makes the `tf.distribute` strategy that --strategy names."""

import os

import tensorflow as tf

from tutor.errors import TutorError
from tutor.training import workers


def make_strategy(name: str, replicas: int) -> tf.distribute.Strategy:
    if name == "mirrored":
        return _mirrored(replicas)
    if name == "multiworker":
        return workers.connect()
    return _tpu() if name == "tpu" else tf.distribute.get_strategy()


def _mirrored(replicas: int) -> tf.distribute.Strategy:
    if gpus := tf.config.get_visible_devices("GPU"):
        if replicas > len(gpus):
            raise TutorError(f"--replicas is {replicas}, but there are {len(gpus)} GPUs. Lower it.")
        return tf.distribute.MirroredStrategy([f"GPU:{i}" for i in range(replicas or len(gpus))])
    replicas = replicas or 2
    try:
        parts = [tf.config.LogicalDeviceConfiguration()] * replicas
        tf.config.set_logical_device_configuration(tf.config.list_physical_devices("CPU")[0], parts)
    except RuntimeError as error:
        if len(tf.config.list_logical_devices("CPU")) < replicas:
            raise TutorError(
                f"TensorFlow has started with fewer than {replicas} CPU devices, and cannot add "
                "any now. Restart R or Python, and make the mirrored run first."
            ) from error
    return tf.distribute.MirroredStrategy(
        [f"CPU:{i}" for i in range(replicas)], tf.distribute.ReductionToOneDevice()
    )


def _tpu() -> tf.distribute.Strategy:
    # Without a name, TensorFlow's resolver would wait on Google Cloud's metadata server.
    name = os.getenv("TPU_NAME") or ("local" if tf.config.list_physical_devices("TPU") else "")
    if not name:
        raise TutorError(
            "No TPU was found: none is attached, and TPU_NAME is not set. "
            "Use --strategy mirrored to try distribution on this computer."
        )
    try:
        resolver = tf.distribute.cluster_resolver.TPUClusterResolver(name)
        tf.config.experimental_connect_to_cluster(resolver)
        tf.tpu.experimental.initialize_tpu_system(resolver)
        return tf.distribute.TPUStrategy(resolver)
    except (ImportError, ValueError, RuntimeError, tf.errors.OpError) as error:
        raise TutorError(
            f"No TPU answered as {name!r}: {str(error).splitlines()[0]} "
            "Check TPU_NAME, or use --strategy mirrored."
        ) from error
