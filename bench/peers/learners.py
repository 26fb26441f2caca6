"""learners.py JOB: times a peer's twin of one of our learners, at its defaults. bench/race.mjs writes the JSON of JOB."""

import json
import resource
import sys
import warnings
from importlib import import_module
from time import perf_counter

from sklearn.metrics import accuracy_score, r2_score
from tables import load

warnings.simplefilter("ignore")
job = json.loads(sys.argv[1])
spec, peer, has_classes = job["spec"], job["peer"], job["classCount"] > 0
task = "Classifier" if has_classes else "Regressor"
threads = {"n_jobs": job["threads"]}
forest = {"n_estimators": spec.get("trees"), "random_state": 1, **threads}
ensemble = "sklearnex.ensemble" if peer == "oneDAL" else "sklearn.ensemble"

module, name, options = {
    "extra-trees": (ensemble, f"ExtraTrees{task}", forest),
    "random-forest": (ensemble, f"RandomForest{task}", forest),
    "decision-tree": ("sklearn.tree", f"DecisionTree{task}", {"random_state": 1}),
    "gradient-boosting": (
        ("lightgbm", f"LGBM{task}", {"verbose": -1, **threads})
        if peer == "LightGBM"
        else ("xgboost", f"XGB{task}", threads)
    ),
    "svm": ("sklearn.svm", "SVC" if has_classes else "SVR", {}),
    "nearest-neighbors": ("sklearn.neighbors", f"KNeighbors{task}", threads),
    "logistic-regression": ("sklearn.linear_model", "LogisticRegression", {}),
    "ridge-regression": ("sklearn.linear_model", "Ridge", {}),
    "naive-bayes": ("sklearn.naive_bayes", "GaussianNB", {}),
    "qda": ("sklearn.discriminant_analysis", "QuadraticDiscriminantAnalysis", {"reg_param": spec.get("shrinkage")}),
    "neural-network": ("sklearn.neural_network", f"MLP{task}", {"max_iter": spec.get("maxEpochs"), "random_state": 1}),
}[spec["kind"]]
model = getattr(import_module(module), name)(**options)


def best_of(work):
    """Up to three tries, while they have taken under a second."""
    times = []
    while len(times) < 3 and sum(times) < 1:
        start = perf_counter()
        value = work()
        times.append(perf_counter() - start)
    return min(times), value


x, y, test_x, test_y = load(job["folder"], job.get("maxRows"), has_classes)
fit, _ = best_of(lambda: model.fit(x, y))
predict, predicted = best_of(lambda: model.predict(test_x))
score = float((accuracy_score if has_classes else r2_score)(test_y, predicted))
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(json.dumps({"fit": fit, "predict": predict, "score": score, "peak": peak}))
