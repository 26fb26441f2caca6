"""Reads a table that bench/tables.mjs wrote."""

from pathlib import Path

import numpy as np


def load(folder, max_rows=None, has_classes=True):
    """Returns x_train, y_train, x_test, y_test."""
    arrays = []
    for part in ("train", "test"):
        y = np.fromfile(Path(folder, f"{part}-y.f32"), dtype=np.float32)
        x = np.fromfile(Path(folder, f"{part}-x.f32"), dtype=np.float32).reshape(len(y), -1)
        arrays += [x[:max_rows], (y.astype(np.int64) if has_classes else y)[:max_rows]]
    return arrays
