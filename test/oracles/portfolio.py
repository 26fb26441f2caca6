"""Writes test/backtest/fixtures/portfolio-weights.json: small weighting problems, solved by cvxpy on the full covariance matrix."""
import json
import pathlib

import cvxpy as cp
import numpy as np

random = np.random.default_rng(19)
EXACT = dict(solver=cp.CLARABEL, tol_gap_abs=1e-11, tol_gap_rel=1e-11, tol_feas=1e-11)


def solved(weights, objective, constraints):
    cp.Problem(cp.Minimize(objective), constraints).solve(**EXACT)
    return weights.value


def problem(stocks, factors, total, max_weight, max_sector_weight, specific_share):
    volatility = random.uniform(0.5, 2, stocks)
    loadings = random.normal(0, 0.5, (stocks, factors))
    loadings[:, 0] += 1
    loadings *= np.sqrt(1 - specific_share) / np.linalg.norm(loadings, axis=1, keepdims=True)
    exposures = (volatility[:, None] * loadings).round(5)
    specific = (specific_share * volatility**2).round(7)
    shares = random.lognormal(0, 1, stocks).round(4)
    covariance = exposures @ exposures.T + np.diag(specific)
    sector = np.arange(stocks) % 3
    w = cp.Variable(stocks)
    caps = [cp.sum(w) == total, w >= 0, w <= max_weight] + [cp.sum(w[sector == s]) <= max_sector_weight for s in range(3)]
    parity = solved(w, cp.quad_form(w, covariance) / 2 - cp.sum(cp.log(w)), [])
    answers = {
        "minimumVariance": solved(w, cp.quad_form(w, covariance), caps),
        "riskParity": parity / parity.sum(),
        # Sharing out what the caps cut in proportion is this projection.
        "inProportion": solved(w, cp.sum(cp.multiply(1 / shares, cp.square(w))), caps),
    }
    return {
        "total": total,
        "maxWeight": max_weight,
        "maxSectorWeight": max_sector_weight,
        "exposures": exposures.tolist(),
        "specificVariance": specific.tolist(),
        "shares": shares.tolist(),
        **{name: weights.round(8).tolist() for name, weights in answers.items()},
    }


problems = [
    problem(3, 1, 1, 1, 1, 0.6),
    problem(6, 2, 1, 0.3, 1, 0.5),
    problem(9, 3, 1, 1, 0.36, 0.5),
    problem(12, 3, 0.7, 0.1, 0.25, 0.3),
    problem(8, 9, 1, 0.4, 0.5, 0.002),
    problem(30, 4, 1.5, 0.12, 0.55, 0.6),
]
path = pathlib.Path(__file__).parent.parent / "backtest" / "fixtures" / "portfolio-weights.json"
path.write_text(json.dumps(problems, separators=(",", ":")) + "\n")
