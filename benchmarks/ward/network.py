"""A plan's data, and its dense network in NumPy, which trains in a fraction of a second."""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

import tutor
from ward.plans import Plan

Arrays = list[np.ndarray]
Data = tuple[np.ndarray, np.ndarray]  # inputs, and targets with a column for each output
# Each function, and its slope in terms of its output.
ACTIVATIONS: dict[str, tuple[Callable, Callable]] = {
    "relu": (lambda z: np.maximum(z, 0), lambda a: a > 0),
    "elu": (lambda z: np.where(z > 0, z, np.expm1(z)), lambda a: np.minimum(a + 1, 1)),
    "tanh": (np.tanh, lambda a: 1 - a * a),
    "sigmoid": (lambda z: 1 / (1 + np.exp(-z)), lambda a: a * (1 - a)),
}


@cache
def _digits() -> Data:
    mnist = tutor.load_mnist()
    images = np.reshape(mnist.test_images, (-1, 14, 2, 14, 2)).mean((2, 4))
    return images.reshape(-1, 196), np.asarray(mnist.test_labels)


def make_data(plan: Plan) -> tuple[Data, Data]:
    """For training and for validation."""
    rng, size = np.random.default_rng(plan.seed), plan.examples + 400
    x = rng.normal(size=(size, 20))
    if plan.task == "regression":
        y = 2 * np.tanh(x @ rng.normal(size=(20, 4)) / 4) @ rng.normal(size=(4, 1))
        y = (y / y.std() + rng.normal(size=y.shape) * (0.2 + 3 * plan.label_noise)) * 0.8
        y = y * rng.choice([0.3, 1, 2]) + rng.choice([0, 0, 3])
    else:
        classes = {"digits": 10, "hundred": 100}.get(plan.task, 2)
        rare = rng.choice([0.05, 0.1, 0.2])
        labels = rng.choice(
            classes, size, p=[1 - rare, rare] if plan.task == "imbalanced" else None
        )
        x += rng.normal(size=(classes, 20))[labels] * (
            1.2 if classes > 2 else rng.uniform(0.3, 0.8)
        )
        if plan.task == "digits":
            rows = rng.choice(10_000, size, replace=False)
            x, labels = _digits()[0][rows], _digits()[1][rows]
        labels = np.where(rng.random(size) < plan.label_noise, rng.permutation(labels), labels)
        labels = rng.permutation(labels) if plan.how == "shuffled labels" else labels
        y = np.eye(classes)[labels]
        if classes == 2 and plan.how != "softmax twice":
            y = y[:, 1:] + (plan.how == "labels 1 and 2")
    x, y = (x * plan.input_scale).astype("float32"), y.astype("float32")
    return (x[400:], y[400:]), (x[:400], y[:400])


def softmax(z: np.ndarray) -> np.ndarray:
    powers = np.exp(z - z.max(1, keepdims=True))
    return powers / powers.sum(1, keepdims=True)


class Network:
    def __init__(self, plan: Plan, data: Data) -> None:
        self.plan, self.rng = plan, np.random.default_rng(plan.seed + 1)
        sizes = [data[0].shape[1], *[plan.width] * plan.depth, data[1].shape[1]]
        self.weights: Arrays = []  # kernel, bias, kernel, bias and so on
        for index, shape in enumerate(zip(sizes, sizes[1:], strict=False)):
            limit = plan.weight_scale * (6 / sum(shape)) ** 0.5
            kernel = self.rng.uniform(-limit, limit, shape)
            if plan.style in ("ours", "loop"):
                kernel = self.rng.normal(0, limit / 3**0.5, shape)
            bias = self.rng.uniform(-1, 1, shape[1]) * shape[0] ** -0.5 * (plan.style == "torch")
            if plan.how == "negative biases" and index == plan.layer:
                bias -= self.rng.uniform(3, 10)
            self.weights += [kernel.astype("float32"), bias.astype("float32")]
        self.frozen = {"one layer left out": plan.layer, "frozen base": 0}.get(plan.how)
        self.squares = [np.zeros_like(w) for w in self.weights]
        self.means = [np.zeros_like(w) for w in self.weights]
        self.steps = 0

    def forward(self, x: np.ndarray) -> Arrays:
        """The input, each hidden layer's output, and the logits."""
        outputs = [x]
        for index in range(self.plan.depth + 1):
            z = outputs[-1] @ self.weights[2 * index] + self.weights[2 * index + 1]
            outputs.append(
                ACTIVATIONS[self.plan.activation][0](z) if index < self.plan.depth else z
            )
        return outputs

    def predictions(self, z: np.ndarray) -> np.ndarray:
        if self.plan.task == "regression":
            return z
        return softmax(z) if z.shape[1] > 1 else ACTIVATIONS["sigmoid"][0](z)

    def measure(self, x: np.ndarray, y: np.ndarray) -> tuple[float, float, Arrays]:
        """The loss, the accuracy and the gradients."""
        plan, outputs = self.plan, self.forward(x)
        z = outputs[-1]
        hits = z.argmax(1) == y.argmax(1) if z.shape[1] > 1 else (z > 0) == y
        if plan.how == "label smoothing" and plan.task != "regression":
            y = 0.9 * y + 0.1 / max(2, y.shape[1])
        z = softmax(z) if plan.how == "softmax twice" else z
        slope = (self.predictions(z) - y) / len(x)
        if plan.task == "regression":
            loss, slope = np.mean((z - y) ** 2), 2 * slope
        elif z.shape[1] == 1:
            loss = np.mean(np.logaddexp(0, z) - y * z)
        else:
            loss = np.mean(np.logaddexp.reduce(z, 1) - (y * z).sum(1))
        if plan.how == "softmax twice":
            slope = z * (slope - (slope * z).sum(1, keepdims=True))
        gradients: Arrays = []
        decay = 0.002 * (plan.how == "weight decay")
        for index in reversed(range(plan.depth + 1)):
            kernel = self.weights[2 * index]
            loss += decay * np.sum(kernel**2) if decay else 0
            gradients[:0] = [outputs[index].T @ slope + 2 * decay * kernel, slope.sum(0)]
            slope = slope @ kernel.T * ACTIVATIONS[plan.activation][1](outputs[index])
        return float(loss), float(hits.mean()), gradients

    def epoch(self, data: Data, rate: float) -> Iterator[tuple[float, float, Arrays]]:
        """Trains on each batch, after yielding what `measure` says about it."""
        order = self.rng.permutation(len(data[0]))
        for rows in order.reshape(-1, self.plan.batch):
            measured = self.measure(data[0][rows], data[1][rows])
            yield measured
            self.steps += 1
            for index, change in enumerate(measured[2]):
                if self.plan.optimizer != "sgd":
                    self.squares[index] += 0.01 * (change**2 - self.squares[index])
                    self.means[index] += 0.1 * (change - self.means[index])
                    if self.plan.optimizer == "adam":
                        change = self.means[index] / (1 - 0.9**self.steps)
                    change = change / (np.sqrt(self.squares[index] / (1 - 0.99**self.steps)) + 1e-7)
                if index // 2 != self.frozen:
                    self.weights[index] -= (
                        rate * change * (-1 if self.plan.how == "wrong sign" else 1)
                    )
