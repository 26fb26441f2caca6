"""Writes test/formula/fixtures/alpha158.json: the peer script's features of generated prices. Needs pandas and LightGBM."""

import json
import sys
from pathlib import Path

import pandas as pd

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "bench/peers"))
from alpha158 import named_features  # noqa: E402

SAMPLED = list(range(61, 320, 17))
VOLUME_SCALE = 10_000

bars = pd.DataFrame(json.loads((ROOT / "test/indicators/fixtures/reference.json").read_text())["bars"])
bars = bars.rename(columns=lambda name: name[0]).assign(v=lambda frame: frame.v * VOLUME_SCALE)
features = named_features(bars).iloc[SAMPLED]
columns = {name: [float(f"{value:.7g}") for value in values] for name, values in features.items()}
reference = {"sampled": SAMPLED, "volumeScale": VOLUME_SCALE, "features": columns}
(ROOT / "test/formula/fixtures/alpha158.json").write_text(json.dumps(reference, separators=(",", ":")) + "\n")
