"""Prints the seconds that a step of `Fluid` takes in Taichi on the CPU: fluid.py WIDTH HEIGHT THREADS [check].

It has the grids and the passes of src/sim/fluid, and the jets of benches/speed/fluid.rs. A whole step is one
kernel, so that Python is called once. With `check` it prints the sum of the dye, to compare the two.
"""

import contextlib
import math
import statistics
import sys
import time

WIDTH, HEIGHT, THREADS = map(int, sys.argv[1:4])
with contextlib.redirect_stdout(sys.stderr):
    import taichi as ti

    ti.init(arch=ti.cpu, cpu_max_num_threads=THREADS, fast_math=True, default_fp=ti.f32)

RATIO, MARGIN, CYCLES, DAMPING, JETS, WARM_UP = 4, 3, 3, (0.562, 1.389), 8, 120
CONFINEMENT, VISCOSITY, DRAG, FADE, MAX_SPEED = 0.2 * 0.12, 0.0, 0.004, 0.002, 4.0
ROWS, COLUMNS = (math.ceil(side / RATIO) + 2 * MARGIN for side in (HEIGHT, WIDTH))


def plane(shape: int | tuple[int, int] = (ROWS, COLUMNS)) -> ti.Field:
    return ti.field(ti.f32, shape)


def pairs() -> ti.Field:
    return ti.Vector.field(2, ti.f32, (ROWS, COLUMNS))


class Level:
    def __init__(self, rows: int, columns: int, at_edge: float) -> None:
        self.rows, self.columns = rows, columns
        self.across, self.down, self.inverse, self.wanted, self.solution, self.spare = (
            plane((rows, columns)) for _ in range(6)
        )
        across, down, inverse = (self.across.to_numpy() for _ in range(3))
        across[1:-1, 1:], down[1:, 1:-1] = 1, 1
        across[:, [1, -1]] *= at_edge
        down[[1, -1], :] *= at_edge
        inverse[1:-1, 1:-1] = 1 / (across[1:-1, 1:-1] + across[1:-1, 2:] + down[1:-1, 1:-1] + down[2:, 1:-1])
        for field, values in ((self.across, across), (self.down, down), (self.inverse, inverse)):
            field.from_numpy(values)


levels = [Level(ROWS, COLUMNS, 1)]
while min(levels[-1].rows, levels[-1].columns) > 4:
    rows, columns = ((side - 1) // 2 + 2 for side in (levels[-1].rows, levels[-1].columns))
    levels.append(Level(rows, columns, 2 / (1 + 0.5 ** len(levels))))
finest = levels[0]
u, v, new_u, new_v, curl, pressure, direction, outflows = (plane() for _ in range(8))
centered, forces, origins = (pairs() for _ in range(3))
dyes = [ti.Vector.field(4, ti.f32, (ROWS * RATIO, COLUMNS * RATIO)) for _ in range(2)]
offsets = ti.Vector.field(2, ti.f32, (ROWS, COLUMNS * RATIO))
energies, curvatures = plane(CYCLES), plane(CYCLES)


@ti.func
def tamed(value):
    return ti.min(ti.max(value, -MAX_SPEED), MAX_SPEED)


@ti.func
def split(at, offset, count):
    whole = ti.floor(offset)
    t = offset - whole
    inner, outer = t * (t - 1) / 6, (t + 1) * (t - 2) / 2
    first = ti.min(ti.max(at + int(whole) - 1, 0), count - 4)
    return first, ti.Vector([inner * (2 - t), outer * (t - 1), -outer * t, inner * (t + 1)])


@ti.func
def cubic(field: ti.template(), y, x, offset, is_limited: ti.template()):
    top, down = split(y, offset.y, field.shape[0])
    left, across = split(x, offset.x, field.shape[1])
    total = field[top, left] * 0.0
    for j in ti.static(range(4)):
        row = field[top + j, left] * across[0]
        for i in ti.static(range(1, 4)):
            row += field[top + j, left + i] * across[i]
        total += row * down[j]
    if ti.static(is_limited):
        a, b = field[top + 1, left + 1], field[top + 1, left + 2]
        c, d = field[top + 2, left + 1], field[top + 2, left + 2]
        total = ti.min(ti.max(total, ti.min(a, b, c, d)), ti.max(a, b, c, d))
    return total


@ti.func
def outflow(level: ti.template(), p: ti.template(), y, x):
    own = p[y, x]
    total = level.across[y, x] * (own - p[y, x - 1]) + level.across[y, x + 1] * (own - p[y, x + 1])
    total += level.down[y, x] * (own - p[y - 1, x]) + level.down[y + 1, x] * (own - p[y + 1, x])
    return ti.select(level.inverse[y, x] > 0, total, 0.0)


@ti.func
def relax(level: ti.template(), p: ti.template(), out: ti.template(), damping: ti.template()):
    ti.loop_config(serialize=level.rows * level.columns < 5000)
    for y in range(1, level.rows - 1):
        for x in range(1, level.columns - 1):
            total = level.wanted[y, x] + level.across[y, x] * p[y, x - 1] + level.across[y, x + 1] * p[y, x + 1]
            total += level.down[y, x] * p[y - 1, x] + level.down[y + 1, x] * p[y + 1, x]
            out[y, x] = p[y, x] + (total * level.inverse[y, x] - p[y, x]) * damping


@ti.func
def descend(level: ti.template()):
    ti.loop_config(serialize=level.rows * level.columns < 5000)
    for y in range(1, level.rows - 1):
        for x in range(1, level.columns - 1):
            level.spare[y, x] = level.wanted[y, x] * level.inverse[y, x] * DAMPING[0]
    relax(level, level.spare, level.solution, DAMPING[1])


@ti.func
def restrict(level: ti.template(), coarse: ti.template()):
    ti.loop_config(serialize=level.rows * level.columns < 5000)
    for y in range(1, level.rows - 1):
        for x in range(1, level.columns - 1):
            level.spare[y, x] = level.wanted[y, x] - outflow(level, level.solution, y, x)
    ti.loop_config(serialize=level.rows * level.columns < 20000)
    for y in range(1, coarse.rows - 1):
        for x in range(1, coarse.columns - 1):
            upper = level.spare[2 * y - 1, 2 * x - 1] + level.spare[2 * y - 1, 2 * x]
            coarse.wanted[y, x] = upper + level.spare[2 * y, 2 * x - 1] + level.spare[2 * y, 2 * x]


@ti.func
def prolong(coarse: ti.template(), level: ti.template()):
    ti.loop_config(serialize=level.rows * level.columns < 5000)
    for y in range(1, level.rows - 1):
        for x in range(1, level.columns - 1):
            level.solution[y, x] += coarse.solution[(y + 1) >> 1, (x + 1) >> 1]


@ti.func
def cycle():
    for i in ti.static(range(len(levels))):
        descend(levels[i])
        if ti.static(i + 1 < len(levels)):
            restrict(levels[i], levels[i + 1])
    for i in ti.static(range(len(levels) - 1, -1, -1)):
        if ti.static(i + 1 < len(levels)):
            prolong(levels[i + 1], levels[i])
        relax(levels[i], levels[i].solution, levels[i].spare, DAMPING[0])
        relax(levels[i], levels[i].spare, levels[i].solution, DAMPING[1])


@ti.func
def project():
    for y in range(1, ROWS - 1):
        for x in range(1, COLUMNS - 1):
            pressure[y, x] *= 0.99
    for y in range(1, ROWS - 1):
        for x in range(1, COLUMNS - 1):
            inflow = finest.across[y, x] * u[y, x] - finest.across[y, x + 1] * u[y, x + 1]
            inflow += finest.down[y, x] * v[y, x] - finest.down[y + 1, x] * v[y + 1, x]
            finest.wanted[y, x] = inflow - outflow(finest, pressure, y, x)
    for k in ti.static(range(CYCLES)):
        cycle()
        energies[k], curvatures[k] = 1e-30, 1e-30
        for y in range(1, ROWS - 1):
            total = 0.0
            for x in range(1, COLUMNS - 1):
                total += finest.wanted[y, x] * finest.solution[y, x]
            energies[k] += total
        for y in range(1, ROWS - 1):
            kept = 0.0
            if ti.static(k > 0):
                kept = energies[k] / energies[k - 1]
            for x in range(1, COLUMNS - 1):
                direction[y, x] = finest.solution[y, x] + direction[y, x] * kept
        for y in range(1, ROWS - 1):
            total = 0.0
            for x in range(1, COLUMNS - 1):
                outflows[y, x] = outflow(finest, direction, y, x)
                total += direction[y, x] * outflows[y, x]
            curvatures[k] += total
        for y in range(1, ROWS - 1):
            length = energies[k] / curvatures[k]
            for x in range(1, COLUMNS - 1):
                pressure[y, x] += direction[y, x] * length
                finest.wanted[y, x] -= outflows[y, x] * length
    for y in range(1, ROWS):
        for x in range(1, COLUMNS):
            u[y, x] = ti.select(finest.across[y, x] > 0, tamed(u[y, x] - pressure[y, x] + pressure[y, x - 1]), 0.0)
            v[y, x] = ti.select(finest.down[y, x] > 0, tamed(v[y, x] - pressure[y, x] + pressure[y - 1, x]), 0.0)


@ti.func
def slowed(field: ti.template(), y, x):
    around = field[y, x - 1] + field[y, x + 1] + field[y - 1, x] + field[y + 1, x]
    return tamed((field[y, x] + (around - 4 * field[y, x]) * VISCOSITY) * (1 - DRAG))


@ti.func
def center():
    for y in range(1, ROWS - 1):
        for x in range(1, COLUMNS - 1):
            centered[y, x] = ti.Vector([u[y, x] + u[y, x + 1], v[y, x] + v[y + 1, x]]) / 2


@ti.func
def move_water():
    for y in range(1, ROWS - 1):
        for x in range(1, COLUMNS - 1):
            new_u[y, x] = cubic(u, y, x, (origins[y, x] + origins[y, x - 1]) / 2, False)
            new_v[y, x] = cubic(v, y, x, (origins[y, x] + origins[y - 1, x]) / 2, False)
    for y in range(1, ROWS - 1):
        for x in range(1, COLUMNS - 1):
            u[y, x] = ti.select(finest.across[y, x] > 0, slowed(new_u, y, x), 0.0)
            v[y, x] = ti.select(finest.down[y, x] > 0, slowed(new_v, y, x), 0.0)
    center()
    for y in range(1, ROWS - 1):
        for x in range(1, COLUMNS - 1):
            turn = centered[y, x + 1].y - centered[y, x - 1].y - centered[y + 1, x].x + centered[y - 1, x].x
            curl[y, x] = turn / 2
    for y in range(1, ROWS - 1):
        for x in range(1, COLUMNS - 1):
            rise = ti.Vector([abs(curl[y + 1, x]) - abs(curl[y - 1, x]), abs(curl[y, x - 1]) - abs(curl[y, x + 1])])
            forces[y, x] = rise * (CONFINEMENT * curl[y, x] / rise.norm(1e-8))
    for y in range(1, ROWS - 1):
        for x in range(1, COLUMNS - 1):
            u[y, x] += (forces[y, x].x + forces[y, x - 1].x) / 2
            v[y, x] += (forces[y, x].y + forces[y - 1, x].y) / 2
    project()
    center()
    for y in range(1, ROWS - 1):
        for x in range(1, COLUMNS - 1):
            own = centered[y, x]
            across, down = centered[y, x + 1] - centered[y, x - 1], centered[y + 1, x] - centered[y - 1, x]
            origins[y, x] = tamed((own.x * across + own.y * down) / 4 - own)


@ti.func
def spline(fine):
    t = ((fine & 3) + 0.5) / RATIO
    return (1 - t) * (1 - t) / 2, 0.5 + t * (1 - t), t * t / 2


@ti.func
def move_dye(old: ti.template(), new: ti.template()):
    for y in range(ROWS):
        for x in range(RATIO, (COLUMNS - 1) * RATIO):
            a, b, c = spline(x)
            offsets[y, x] = (origins[y, (x >> 2) - 1] * a + origins[y, x >> 2] * b + origins[y, (x >> 2) + 1] * c) * RATIO
    for y in range(RATIO, (ROWS - 1) * RATIO):
        a, b, c = spline(y)
        for x in range(RATIO, (COLUMNS - 1) * RATIO):
            offset = offsets[(y >> 2) - 1, x] * a + offsets[y >> 2, x] * b + offsets[(y >> 2) + 1, x] * c
            new[y, x] = ti.max(cubic(old, y, x, offset, True) * (1 - FADE) - 1e-7, 0.0)


@ti.func
def bell(x, y, at):
    rest = ti.max(1 - (ti.Vector([x, y]) - MARGIN * RATIO - at).norm_sqr() / 24**2, 0.0)
    return rest * rest


@ti.func
def pour(dye: ti.template()):
    for jet in range(JETS):
        way = ti.Vector([ti.cos(2 * math.pi * (jet + 0.3) / JETS), ti.sin(2 * math.pi * (jet + 0.3) / JETS)])
        at = ti.Vector([WIDTH, HEIGHT]) * (0.5 - 0.4 * way)
        left, top = int(at.x) + MARGIN * RATIO - 28, int(at.y) + MARGIN * RATIO - 28
        for y, x in ti.ndrange((top >> 2, (top >> 2) + 15), (left >> 2, (left >> 2) + 15)):
            lacking = ti.max(5 / RATIO - way.x * u[y, x] - way.y * v[y, x], 0.0)
            u[y, x] += way.x * lacking * bell(x * RATIO, (y + 0.5) * RATIO, at)
            v[y, x] += way.y * lacking * bell((x + 0.5) * RATIO, y * RATIO, at)
        ink = ti.Vector([float(jet % 4 == k) for k in ti.static(range(4))])
        row, column = (top + 28) >> 2, (left + 28) >> 2
        passing = ti.Vector([u[row, column], v[row, column]]) * RATIO * 8
        half = int(0.7 * passing.norm() / 24) + 1
        for drop in range(1 - half, half):
            middle, weight = at + passing * (0.5 * drop / half), (half - abs(drop)) / half**2
            corner = ti.cast(middle, ti.i32) + MARGIN * RATIO - 24
            for y, x in ti.ndrange((corner.y, corner.y + 49), (corner.x, corner.x + 49)):
                dye[y, x] = ti.min(dye[y, x] + ink * (weight * bell(x + 0.5, y + 0.5, middle)), 16.0)


@ti.kernel
def step(old: ti.template(), new: ti.template()):
    pour(old)
    move_water()
    move_dye(old, new)


def seconds() -> float:
    start = time.perf_counter()
    step(*dyes)
    ti.sync()
    dyes.reverse()
    return time.perf_counter() - start


for _ in range(WARM_UP):
    seconds()
if "check" in sys.argv:
    print(dyes[0].to_numpy()[12 : 12 + HEIGHT, 12 : 12 + WIDTH].sum(dtype="f8"))
else:
    print(statistics.median(seconds() for _ in range(40)))
