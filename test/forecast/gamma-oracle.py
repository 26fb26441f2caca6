"""Writes fixtures/gamma.json: scikit-learn's GammaRegressor on a seeded table."""
import json
from pathlib import Path

import numpy as np
from sklearn.linear_model import GammaRegressor

random = np.random.default_rng(1)
x = np.c_[np.ones(300), random.normal(size=(300, 3)).round(2)]
y = (np.exp(x @ [0.5, 0.8, -0.4, 0]) * random.gamma(2, 0.5, 300)).round(4)
prior, penalty = np.array([1, 0.2, 0, -0.5]), 60


def fitted(target, alpha):
    return GammaRegressor(alpha=alpha, fit_intercept=False, solver="newton-cholesky", tol=1e-12).fit(x, target).coef_


# Shrinking towards a prior is shrinking towards zero once the prior's forecast is divided out.
shrunk = prior + fitted(y / np.exp(x @ prior), penalty / len(y))
answers = {"x": x.ravel(), "y": y, "prior": prior, "plain": fitted(y, 0), "shrunk": shrunk}
text = json.dumps({"penalty": penalty, **{name: values.tolist() for name, values in answers.items()}})
(Path(__file__).parent / "fixtures/gamma.json").write_text(text + "\n")
