"""A weekly minimum-variance backtest in cvxpy, on the covariances that treecast forecast.

It is timed as it is usually written, with a new problem on the full matrix each week, and as an expert would write it: in
factor form, compiled once, and started from the last week's answer.
"""
import json
import sys
import time

import cvxpy as cp
import numpy as np

path, weeks, stocks, factors, cap = sys.argv[1], *map(int, sys.argv[2:5]), float(sys.argv[5])
# For each week and stock: its exposures, specific variance, return over that week, and treecast's weight.
table = np.fromfile(path).reshape(weeks, stocks, factors + 3)
# The solvers' tolerances suit numbers near 1.
SCALE = 100


w = cp.Variable(stocks)
LIMITS = [cp.sum(w) == 1, w >= 0, w <= cap]


def plain():
    def solve(exposures, specific):
        covariance = exposures @ exposures.T + np.diag(specific**2)
        cp.Problem(cp.Minimize(cp.quad_form(w, cp.psd_wrap(covariance))), LIMITS).solve()

    return solve


def compiled():
    parameters = cp.Parameter((stocks, factors)), cp.Parameter(stocks)
    risk = cp.sum_squares(parameters[0].T @ w) + cp.sum_squares(cp.multiply(parameters[1], w))
    problem = cp.Problem(cp.Minimize(risk), LIMITS)

    def solve(exposures, specific):
        parameters[0].value, parameters[1].value = exposures, specific
        problem.solve(solver="OSQP")

    return solve


def backtest(make_solver):
    start = time.perf_counter()
    solve = make_solver()
    equity, held, gap = 1.0, np.zeros(stocks), 0.0
    for week in table:
        solve(SCALE * week[:, :factors], SCALE * np.sqrt(week[:, factors]))
        grown = w.value * (1 + week[:, -2])
        equity *= grown.sum() - 0.001 * np.abs(w.value - held).sum()
        held = grown / grown.sum()
        gap = max(gap, np.abs(w.value - week[:, -1]).max())
    return {"seconds": time.perf_counter() - start, "equity": equity, "gap": gap}


print(json.dumps({"plain": backtest(plain), "compiled": backtest(compiled)}))
