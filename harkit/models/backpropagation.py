"""Sigmoid layers, trained by back-propagating their squared error. Explained in lesson 03."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

import cv2
import numpy as np

from harkit.arrays import Array, Rows
from harkit.progress import checkpoint

Batch = tuple[Rows, Rows]  # inputs, and the outputs wanted for them; both float32
PATIENCE = 10  # epochs without a better error before training stops


def sigmoid(values: Array) -> Array:
    """1 / (1 + exp(-x)), in a form that cannot overflow.

    >>> sigmoid(np.array([-1000.0, 0.0, 1000.0]))
    array([0. , 0.5, 1. ])
    """
    return 0.5 + 0.5 * np.tanh(0.5 * values)


class Layers:
    """A feed-forward network. `sizes` counts the inputs, any hidden units, and the outputs.

    The outputs start near `typical`, so that no training is spent on learning their means.
    """

    def __init__(self, sizes: list[int], typical: Array, random: np.random.Generator) -> None:
        self.weights = [
            (random.random(shape, np.float32) - 0.5) * (2 / shape[0] ** 0.5)
            for shape in pairwise(sizes)
        ]
        self.biases = [np.zeros(size, np.float32) for size in sizes[1:]]
        typical = np.clip(typical, 0.01, 0.99)
        self.biases[-1] += np.log(typical / (1 - typical))

    def activations(self, inputs: Rows) -> list[Rows]:
        """What each layer holds, from the inputs to the outputs."""
        layers = [inputs]
        for weights, biases in zip(self.weights, self.biases, strict=True):
            layers.append(sigmoid(layers[-1] @ weights + biases))
        return layers

    def gradients(self, inputs: Rows, targets: Rows) -> tuple[float, list[Array]]:
        """Half the squared error of a mean row, and its slopes for `weights + biases`."""
        layers = self.activations(inputs)
        blame = layers[-1] - targets
        error = float(np.vdot(blame, blame)) / 2 / len(inputs)
        blame /= len(inputs)
        for_weights, for_biases = [], []
        for n in reversed(range(len(self.weights))):
            blame *= layers[n + 1] * (1 - layers[n + 1])  # the sigmoid's slope
            for_weights.append(layers[n].T @ blame)
            for_biases.append(blame.sum(axis=0))
            if n:
                blame = blame @ self.weights[n].T
        return error, for_weights[::-1] + for_biases[::-1]


class Adam:
    """Steps along one array's recent mean gradient, in units of its size (Kingma and Ba, 2015)."""

    def __init__(self, values: Array) -> None:
        self.mean, self.square, self.count = np.zeros_like(values), np.zeros_like(values), 0

    def step(self, gradient: Array, rate: float) -> Array:
        """What to subtract. It overwrites `gradient`, as an autoencoder has millions of weights."""
        self.count += 1
        cv2.accumulateWeighted(gradient, self.mean, 0.1 / (1 - 0.9**self.count))
        gradient *= gradient
        cv2.accumulateWeighted(gradient, self.square, 0.001 / (1 - 0.999**self.count))
        step = np.sqrt(self.square, out=gradient)
        step += 1e-8
        np.divide(self.mean, step, out=step)
        step *= rate
        return step


def train(
    layers: Layers,
    batches: Callable[[], Iterable[Batch]],
    *,
    epochs: int,
    rate: float,
    adam: bool = True,
) -> list[float]:
    """Descend until the error stops falling, or for `epochs`. Returns each epoch's error.

    `batches()` is called afresh for every epoch.
    """
    arrays = layers.weights + layers.biases
    optimisers = [Adam(array) for array in arrays] if adam else []
    losses: list[float] = []
    for _ in range(epochs):
        errors = []
        for inputs, targets in batches():
            checkpoint()
            error, gradients = layers.gradients(inputs, targets)
            errors.append(error)
            for n, (array, gradient) in enumerate(zip(arrays, gradients, strict=True)):
                array -= optimisers[n].step(gradient, rate) if adam else rate * gradient
        losses.append(sum(errors) / len(errors))
        checkpoint(losses)
        if min(losses[-PATIENCE:]) >= min(losses[:-PATIENCE], default=np.inf):
            break
    return losses


def shuffled(
    inputs: Rows, targets: Rows, size: int, random: np.random.Generator
) -> Iterator[Batch]:
    """Every row once, in random batches of at most `size`."""
    for chosen in np.array_split(random.permutation(len(inputs)), -(-len(inputs) // size)):
        yield inputs[chosen], targets[chosen]
