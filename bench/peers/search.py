"""Extra Trees on each subset of columns, one model to a process: search.py FOLDER THREADS."""

import json
import sys
from pathlib import Path
from time import perf_counter

from joblib import Parallel, delayed
from sklearn.ensemble import ExtraTreesClassifier
from tables import load

x, y, test_x, test_y = load(sys.argv[1])
threads = int(sys.argv[2])
subsets = json.loads(Path(sys.argv[1], "subsets.json").read_text())


def accuracy(columns, trees=100):
    model = ExtraTreesClassifier(trees, random_state=1).fit(x[:, columns], y)
    return model.score(test_x[:, columns], test_y)


with Parallel(n_jobs=threads) as parallel:
    # Starting the processes is not timed.
    parallel(delayed(accuracy)(subsets[0], 2) for _ in range(4 * threads))
    start = perf_counter()
    scores = parallel(delayed(accuracy)(columns) for columns in subsets)
print(json.dumps({"seconds": perf_counter() - start, "accuracy": scores[0]}))
