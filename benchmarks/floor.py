"""What no demo can avoid: loading TensorFlow and MNIST, and the first layer's products.

usage: python floor.py STEPS
"""

import sys

from tutor.training.command import prepare


def main(steps: int) -> None:
    prepare([])
    import tensorflow as tf

    from tutor.training.data import read_digits

    pixels = read_digits(None).test_images
    test_images = tf.cast(pixels, tf.float32)
    batch = test_images[:100]
    weights, gradient = tf.random.normal([784, 500]), tf.random.normal([100, 500])
    for step in range(1, steps + 1):
        if step % 10 == 0:
            tf.matmul(test_images, weights)
        else:
            tf.matmul(batch, weights)
            tf.matmul(batch, gradient, transpose_a=True)


if __name__ == "__main__":
    main(int(sys.argv[1]))
