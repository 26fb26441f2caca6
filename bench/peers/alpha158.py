"""Times the features of the Alpha158 peer script on a folder of prices, and prints each stock's last row for checking."""

import json
import sys
import time
from pathlib import Path

import numpy as np

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).resolve().parents[3] / "shared/peers"))
from alpha158_lightgbm import alpha158, load  # noqa: E402

OF_ONE_BAR = "KMID KUP KLOW KSFT KMID2 KUP2 KLOW2 KSFT2 KLEN OPEN0 HIGH0 LOW0"
OF_WINDOW = (
    "ROC MA STD BETA RESI MAX MIN QTLU QTLD RSQR RANK RSV IMAX IMIN IMXD CORR CORD CNTP CNTN CNTD "
    "VMA VSTD WVMA SUMP SUMN SUMD VSUMP VSUMN VSUMD"
)
# The script's columns have no names; these are Qlib's, in the script's order.
NAMES = OF_ONE_BAR.split() + [f"{name}{n}" for n in (5, 10, 20, 30, 60) for name in OF_WINDOW.split()]


def named_features(bars):
    return alpha158(bars).set_axis([f"qlib_{name}" for name in NAMES], axis=1)


if __name__ == "__main__":
    stocks = [load(path) for path in sys.argv[1:]]
    start = time.perf_counter()
    frames = [named_features(bars) for bars in stocks]
    np.vstack([frame.to_numpy() for frame in frames])  # As the script's build() does.
    seconds = time.perf_counter() - start
    print(json.dumps({"seconds": seconds, "last": [json.loads(frame.iloc[-1].to_json()) for frame in frames]}))
