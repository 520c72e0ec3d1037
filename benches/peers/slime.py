"""Prints the seconds that a step of the sketch `slime` takes in Taichi on the CPU: slime.py THREADS.

It has the same agents, grids and passes, with the sketch's default values on a canvas of 1280 x 720. It gets
the best of several ways to write them: with the agents sorted by place now and then or not, and with a deposit
that is atomic or on one thread. Its wind is ready made, where the sketch works that out at each step.
"""

import os
import sys
import time

os.environ["ENABLE_TAICHI_HEADER_PRINT"] = "False"
import numpy as np
import taichi as ti

seconds_out, sys.stdout = sys.stdout, sys.stderr
ti.init(arch=ti.cpu, cpu_max_num_threads=int(sys.argv[1]), fast_math=True, log_level=ti.ERROR)

WIDTH, HEIGHT, DENSITY = 1280, 720, 0.4
COUNT = int(WIDTH * HEIGHT * DENSITY)
# Sight, angle, turn and speed.
FAINT, STRONG = ti.Vector([2.0, 0.1, 0.1, 1.1]), ti.Vector([30.0, 0.045, 0.03, 2.5])
THRESHOLD, LIFETIME, FADE, UPTAKE, SPREAD, FOLLOW = 1.5, 150, 0.12, 0.6, 0.6, 1.5
WIND_CELL, BLOCK, SORT_STEPS = 8, 32, 32
TAU = 2 * np.pi

agents, spare = (ti.Vector.field(3, ti.f32, COUNT) for _ in range(2))
paths, trail, blurred = (ti.field(ti.f32, (HEIGHT, WIDTH)) for _ in range(3))
wind = ti.Vector.field(3, ti.f32, (HEIGHT // WIND_CELL, WIDTH // WIND_CELL))
starts = ti.field(ti.i32, (HEIGHT // BLOCK + 1) * (WIDTH // BLOCK))


@ti.func
def wrapped(at, side):
    return at + ti.select(at < 0, side, 0) - ti.select(at >= side, side, 0)


@ti.func
def cell(x, y):
    return ti.Vector([wrapped(ti.floor(y, ti.i32), HEIGHT), wrapped(ti.floor(x, ti.i32), WIDTH)])


@ti.func
def newborn():
    return ti.Vector([ti.random() * WIDTH, ti.random() * HEIGHT, ti.random() * TAU])


@ti.kernel
def scatter():
    for i in agents:
        agents[i] = newborn()


@ti.func
def block(agent):
    at = cell(agent.x, agent.y) // BLOCK
    return at[0] * (WIDTH // BLOCK) + at[1]


@ti.kernel
def sort():
    starts.fill(0)
    ti.loop_config(serialize=True)
    for i in range(COUNT):
        key = block(agents[i])
        starts[key] = starts[key] + 1
    total = 0
    ti.loop_config(serialize=True)
    for key in range(starts.shape[0]):
        starts[key], total = total, total + starts[key]
    ti.loop_config(serialize=True)
    for i in range(COUNT):
        key = block(agents[i])
        spare[starts[key]] = agents[i]
        starts[key] = starts[key] + 1
    for i in agents:
        agents[i] = spare[i]


@ti.kernel
def advance():
    ti.loop_config(block_dim=2048)
    for i in range(COUNT):
        x, y, heading = agents[i]
        at = cell(x, y)
        strength = trail[at] ** 2
        sight, angle, turn, speed = ti.math.mix(FAINT, STRONG, strength / (strength + THRESHOLD**2))
        dx, dy, size = wind[at // WIND_CELL]
        way = ti.Vector([ti.cos(heading), ti.sin(heading)])
        ahead = way * sight * size
        on, aside = ahead * ti.cos(angle * TAU), ti.Vector([-ahead.y, ahead.x]) * ti.sin(angle * TAU)
        left = trail[cell(x + on.x - aside.x, y + on.y - aside.y)]
        middle = trail[cell(x + ahead.x, y + ahead.y)]
        right = trail[cell(x + on.x + aside.x, y + on.y + aside.y)]
        luck = ti.random(ti.u32)
        side = ti.f32(right > middle) - ti.f32(left > middle)
        side = ti.select((left > middle) & (right > middle), ti.select(luck & 1, -1.0, 1.0), side)
        heading += (side * turn + (way.x * dy - way.y * dx) * 0.02 * FOLLOW) * TAU
        heading -= ti.round(heading / TAU) * TAU
        stride = speed * size * (0.5 + ti.f32(luck >> 1 & 255) / 255)
        x += (ti.cos(heading) + 0.5 * FOLLOW * dx) * stride
        y += (ti.sin(heading) + 0.5 * FOLLOW * dy) * stride
        agents[i] = [wrapped(x, WIDTH), wrapped(y, HEIGHT), heading]
        if luck < 2**32 // LIFETIME:
            agents[i] = newborn()


@ti.kernel
def deposit(is_atomic: ti.template()):
    for row in range(HEIGHT):
        for column in range(WIDTH):
            paths[row, column] = paths[row, column] * (1 - FADE)
    ti.loop_config(serialize=not is_atomic)
    for i in range(COUNT):
        x, y = agents[i].x - 0.5, agents[i].y - 0.5
        across, down = x - ti.floor(x), y - ti.floor(y)
        first, last = cell(x, y), cell(x + 1, y + 1)
        for row, tall in ti.static([(first[0], 1 - down), (last[0], down)]):
            for column, wide in ti.static([(first[1], 1 - across), (last[1], across)]):
                if ti.static(is_atomic):
                    paths[row, column] += tall * wide * (FADE / DENSITY)
                else:
                    paths[row, column] = paths[row, column] + tall * wide * (FADE / DENSITY)


SIDE = SPREAD**2 / 4
NEAR, FAR = 2 * SIDE * (1 - 2 * SIDE), SIDE**2
TAPS = [(-2, FAR), (-1, NEAR), (0, 1 - 2 * (NEAR + FAR)), (1, NEAR), (2, FAR)]


@ti.func
def weighed(row, column, wraps: ti.template()):
    total = 0.0
    for by, weight in ti.static(TAPS):
        total += blurred[row, wrapped(column + by, WIDTH) if ti.static(wraps) else column + by] * weight
    return total


# Each has a plain inner loop along a row, which LLVM can make vectors of.
@ti.kernel
def spread():
    for row in range(HEIGHT):
        for column in range(WIDTH):
            trail[row, column] = ti.math.mix(trail[row, column], ti.sqrt(paths[row, column]), UPTAKE)
    for row in range(HEIGHT):
        for column in range(WIDTH):
            total = 0.0
            for by, weight in ti.static(TAPS):
                total += trail[wrapped(row + by, HEIGHT), column] * weight
            blurred[row, column] = total
    for row in range(HEIGHT):
        for column in range(2, WIDTH - 2):
            trail[row, column] = weighed(row, column, False)
        for column in ti.static([0, 1, WIDTH - 2, WIDTH - 1]):
            trail[row, column] = weighed(row, column, True)


def seconds(sorts: bool, is_atomic: bool) -> float:
    """The mean step of the quickest run from one sort to the next. The first runs warm it up."""
    scatter()
    runs = []
    for _ in range(4):
        start = time.perf_counter()
        if sorts:
            sort()
        for _ in range(SORT_STEPS):
            advance()
            deposit(is_atomic)
            spread()
        ti.sync()
        runs.append((time.perf_counter() - start) / SORT_STEPS)
    return min(runs[2:])


wind.from_numpy(np.broadcast_to(np.float32([0.05, 0.0, 1.0]), (*wind.shape, 3)).copy())
ways = [seconds(sorts, is_atomic) for sorts in (False, True) for is_atomic in (False, True)]
print(min(ways), file=seconds_out)
