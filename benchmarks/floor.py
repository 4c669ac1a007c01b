"""What no demo can avoid: loading TensorFlow and MNIST, and the first layer's products.

usage: python floor.py STEPS
"""

import sys

from tutor.training.command import prepare


def main(steps: int) -> None:
    prepare([])
    import tensorflow as tf

    from tutor.training import sparse
    from tutor.training.data import read_digits

    pixels = read_digits(None).test_images
    skip_zeros = sparse.pays_off(pixels, 500)
    test_images = tf.cast(pixels, tf.float32)
    batch = test_images[:100]
    weights, gradient = tf.random.normal([784, 500]), tf.random.normal([100, 500])
    for step in range(1, steps + 1):
        if step % 10 == 0:
            tf.matmul(test_images, weights, a_is_sparse=skip_zeros)
        else:
            tf.matmul(batch, weights)
            tf.matmul(batch, gradient, transpose_a=True)


if __name__ == "__main__":
    main(int(sys.argv[1]))
