"""A weekly minimum-variance backtest in cvxpy, on the covariances that treecast forecast.

The problem is compiled once, in factor form, and only its parameters change. Each solver is tried and the fastest counts.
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


def backtest(solver):
    start = time.perf_counter()
    w, exposures, specific = cp.Variable(stocks), cp.Parameter((stocks, factors)), cp.Parameter(stocks)
    risk = cp.sum_squares(exposures.T @ w) + cp.sum_squares(cp.multiply(specific, w))
    problem = cp.Problem(cp.Minimize(risk), [cp.sum(w) == 1, w >= 0, w <= cap])
    equity, held, gap = 1.0, np.zeros(stocks), 0.0
    for week in table:
        exposures.value, specific.value = SCALE * week[:, :factors], SCALE * np.sqrt(week[:, factors])
        problem.solve(solver=solver)
        grown = w.value * (1 + week[:, -2])
        equity *= grown.sum() - 0.001 * np.abs(w.value - held).sum()
        held = grown / grown.sum()
        gap = max(gap, np.abs(w.value - week[:, -1]).max())
    return {"seconds": time.perf_counter() - start, "solver": solver, "equity": equity, "gap": gap}


print(json.dumps(min(map(backtest, ["CLARABEL", "OSQP"]), key=lambda result: result["seconds"])))
