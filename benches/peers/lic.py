"""Prints the seconds that rlic takes to convolve noise along a .npy field: lic.py FIELD SIDE LENGTH.

It is given the field at every pixel, and the noise, ready made. It gets the better of its two precisions.
"""

import sys
import timeit

import numpy as np
import rlic

field, side, length = np.load(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
nodes = np.linspace(0, len(field) - 1, side)
for axis in (0, 1):
    field = np.apply_along_axis(lambda line: np.interp(nodes, np.arange(len(line)), line), axis, field)


def seconds(kind: type) -> float:
    noise = np.random.default_rng(1).random((side, side)).astype(kind)
    u, v = (np.ascontiguousarray(field[..., part], kind) for part in (0, 1))
    kernel = np.sin(np.linspace(0, np.pi, length)).astype(kind)
    return timeit.timeit(lambda: rlic.convolve(noise, u, v, kernel=kernel), number=1)


print(min(seconds(np.float32), seconds(np.float64)))
