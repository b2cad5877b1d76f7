"""Prints the coefficients in src/rust/core/src/math/normal.rs. Needs mpmath.

Fits c(z) = pdf(z) / tail(z) - z on [0, inf) by P(z) / Q(z), minimising the
largest relative error by iteratively reweighted least squares.
"""
import mpmath as mp

mp.mp.dps = 80
DEGREE = 10  # of Q; P has one less and the same leading coefficient, as c(z) ~ 1 / z


def remainder(z):
    return mp.npdf(z) / mp.ncdf(-z) - z


def grid(n):
    unit = [(1 - mp.cos(mp.pi * i / n)) / 2 for i in range(n)]
    return [4 * u / (1 - u) for u in unit]


def value(coefficients, z):
    return mp.polyval(coefficients[::-1], z)


points = grid(160)
targets = [remainder(z) for z in points]
weights = [mp.mpf(1)] * len(points)
q = [mp.binomial(DEGREE, k) * 3 ** (DEGREE - k) for k in range(DEGREE + 1)]
for step in range(30):
    rows, right = [], []
    for z, c, w in zip(points, targets, weights):
        scale = mp.sqrt(w) / (c * value(q, z))
        rows.append(
            [scale * z**k for k in range(DEGREE - 1)]
            + [-scale * c * z**k for k in range(DEGREE)]
        )
        right.append(scale * (c * z**DEGREE - z ** (DEGREE - 1)))
    design = mp.matrix(rows)
    solution = list(mp.lu_solve(design.T * design, design.T * mp.matrix(right)))
    p, q = solution[: DEGREE - 1] + [1], solution[DEGREE - 1 :] + [1]
    if step > 4:
        errors = [abs(value(p, z) / value(q, z) / c - 1) for z, c in zip(points, targets)]
        weights = [w * e / max(errors) + mp.mpf(10) ** -20 for w, e in zip(weights, errors)]

p, q = [float(x) for x in p], [float(x) for x in q]
worst = max(abs(value(p, z) / value(q, z) / remainder(z) - 1) for z in grid(2000))
print("numerator", p, "denominator", q, "largest relative error", mp.nstr(worst, 3), sep="\n")
