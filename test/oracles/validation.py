"""Writes test/validation/fixtures/validation.json: scikit-learn's scores, folds and importances on generated tables."""
import json
from pathlib import Path

import numpy as np
from sklearn import metrics
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import TimeSeriesSplit
from sklearn.naive_bayes import GaussianNB

random = np.random.default_rng(21)
ROWS, HORIZON = 243, 4


def probability_scores(truth, probabilities):
    scores = probabilities[:, 1] if probabilities.shape[1] == 2 else probabilities
    return {
        "logLoss": metrics.log_loss(truth, probabilities),
        "brier": metrics.brier_score_loss(truth, scores),
        "auc": metrics.roc_auc_score(truth, scores, multi_class="ovr"),
    }


def scored(classes):
    """Probabilities in tenths, so that there are ties and zeros."""
    probabilities = np.array([random.multinomial(10, p) / 10 for p in random.dirichlet(np.ones(len(classes)), 40)])
    truth = np.array([classes[random.choice(len(classes), p=0.7 * p + 0.3 / len(classes))] for p in probabilities])
    scores = probability_scores(truth, probabilities)
    return {"classes": classes, "truth": truth.tolist(), "probabilities": probabilities.tolist(), "scores": scores}


x = np.round(random.normal(size=(ROWS, 3)) * 64) / 64
value = np.round(x[:, 0] + 0.5 * x[:, 1] + random.normal(size=ROWS), 3)
signal = np.digitize(value, [-0.6, 0.6]) - 1
splits = list(TimeSeriesSplit(5, gap=HORIZON).split(x))


def class_scores(truth, probabilities, baseline):
    predicted = probabilities.argmax(axis=1) - 1
    scores = probability_scores(truth, probabilities)
    return scores | {
        "accuracy": metrics.accuracy_score(truth, predicted),
        "balancedAccuracy": metrics.balanced_accuracy_score(truth, predicted),
        "skill": 1 - scores["brier"] / metrics.brier_score_loss(truth, baseline),
    }


def value_scores(truth, predicted, baseline):
    return {
        "rmse": metrics.root_mean_squared_error(truth, predicted),
        "r2": metrics.r2_score(truth, predicted),
        "skill": 1 - metrics.mean_squared_error(truth, predicted) / metrics.mean_squared_error(truth, baseline),
    }


def classified(train, test):
    model = GaussianNB().fit(x[train], signal[train])
    return signal[test], model.predict_proba(x[test]), np.tile(model.class_prior_, (len(test), 1))


def regressed(train, test):
    model = LinearRegression().fit(x[train], value[train])
    return value[test], model.predict(x[test]), np.full(len(test), value[train].mean())


def validated(answer, score):
    folds = [answer(*split) for split in splits]
    return {"folds": [score(*fold) for fold in folds], "scores": score(*map(np.concatenate, zip(*folds)))}


def importances(model, y, train, test):
    model.fit(x[train], y[train])
    return permutation_importance(model, x[test], y[test], n_repeats=500, random_state=1).importances_mean


halves = np.arange(120), np.arange(120, ROWS)
fixture = {
    "scored": [scored(classes) for classes in ([0, 1], [-1, 0, 1], ["a", "b", "c", "d"])],
    "x": x.tolist(),
    "value": value.tolist(),
    "signal": signal.tolist(),
    "horizon": HORIZON,
    "splits": [[int(rows[end]) for rows in split for end in (0, -1)] for split in splits],
    "naiveBayes": validated(classified, class_scores),
    "linearRegression": validated(regressed, value_scores),
    "r2Importances": importances(LinearRegression(), value, *halves).tolist(),
    "accuracyImportances": np.mean([importances(GaussianNB(), signal, *split) for split in splits], axis=0).tolist(),
}
path = Path(__file__).parent.parent / "validation/fixtures/validation.json"
path.parent.mkdir(exist_ok=True)
path.write_text(json.dumps(fixture, separators=(",", ":")) + "\n")
