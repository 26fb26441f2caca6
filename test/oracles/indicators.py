"""Writes test/indicators/fixtures/reference.json. Needs TA-Lib, pandas-ta and statsmodels."""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pandas_ta as ta
import talib
from statsmodels.tsa.holtwinters import ExponentialSmoothing, Holt, SimpleExpSmoothing
from statsmodels.tsa.stattools import acf

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "bench/peers"))
from paper_features import paper_features  # noqa: E402

LENGTH = 320
SAMPLED = list(range(3, LENGTH, 8))


def generated_bars():
    """Prices in steps of 0.25, so that highs and lows tie."""
    random = np.random.default_rng(1)
    close = 50 * np.exp(np.cumsum(random.normal(0, 0.02, LENGTH)))
    opening = close * np.exp(random.normal(0, 0.01, LENGTH))
    high = np.maximum(opening, close) + random.uniform(0.25, 1, LENGTH)
    low = np.minimum(opening, close) - random.uniform(0.25, 1, LENGTH)
    prices = pd.DataFrame({"open": opening, "high": high, "low": low, "close": close})
    return ((prices * 4).round() / 4).assign(volume=random.integers(100, 9999, LENGTH).astype(float))


def padded(values):
    return np.concatenate([np.full(LENGTH - len(values), np.nan), values])


def smoothers(close):
    known = {"initialization_method": "known"}
    holt = Holt(close[2:], initial_level=close[1], initial_trend=close[1] - close[0], **known).fit(0.5, 0.1, optimized=False)
    start = close[:5].mean()
    winters = ExponentialSmoothing(
        close[5:], trend="add", seasonal="add", seasonal_periods=5,
        initial_level=start, initial_trend=0, initial_seasonal=close[:5] - start, **known,
    ).fit(0.5, 0.1, 0.1, optimized=False)
    simple = SimpleExpSmoothing(close, initial_level=close[0], **known).fit(0.9, optimized=False)
    return {
        "exponentialSmoothing": simple.level,
        "holt.level": padded(holt.level),
        "holt.trend": padded(holt.trend),
        "holt.forecast": padded(np.append(holt.fittedvalues, np.nan)),
        "holtWinters.level": padded(winters.level),
        "holtWinters.trend": padded(winters.trend),
        "holtWinters.season": padded(winters.season),
        "holtWinters.forecast": padded(np.append(winters.fittedvalues, np.nan)),
    }


def trading_indicators(bars):
    """Hourly from 09:00, as test/indicators/reference.ts dates the bars."""
    bars = bars.set_index(pd.date_range("2024-01-01 09:00", periods=LENGTH, freq="h"))
    high, low, close, volume = (bars[name] for name in ("high", "low", "close", "volume"))
    middle, width = talib.EMA(close, 20), 2 * talib.ATR(high, low, close, 10)
    supertrend = ta.supertrend(high, low, close, 10, multiplier=3)
    ichimoku, _ = ta.ichimoku(high, low, close, lookahead=False)
    fast_k, k = talib.STOCHRSI(close, 14, 14, 3)
    return {
        "obv": talib.OBV(close, volume),
        "cci": talib.CCI(high, low, close, 20),
        "mfi": talib.MFI(high, low, close, volume, 14),
        "keltner.lower": middle - width,
        "keltner.middle": middle,
        "keltner.upper": middle + width,
        "parabolicSar": talib.SAR(high, low, 0.02, 0.2),
        "supertrend.supertrend": supertrend["SUPERT_10_3"],
        "supertrend.direction": supertrend["SUPERTd_10_3"],
        "ichimoku.conversion": ichimoku["ITS_9"],
        "ichimoku.base": ichimoku["IKS_26"],
        "ichimoku.spanA": ichimoku["ISA_9"],
        "ichimoku.spanB": ichimoku["ISB_26"],
        "vwap": ta.vwma(ta.hlc3(high, low, close), volume, 20),
        "sessionVwap": ta.vwap(high, low, close, volume),
        "wma": talib.WMA(close, 20),
        "hma": ta.hma(close, 20),
        "stochasticRsi.fastK": fast_k,
        "stochasticRsi.k": k,
        "stochasticRsi.d": talib.SMA(k, 3),
        "dmi.plus": talib.PLUS_DI(high, low, close, 14),
        "dmi.minus": talib.MINUS_DI(high, low, close, 14),
        "zScore": ta.zscore(close, 20),
    }


def indicators(bars):
    high, low, close = (bars[name].to_numpy() for name in ("high", "low", "close"))
    # TA-Lib's MACD starts its fast average late, so the lines come from its EMA.
    macd = talib.EMA(close, 12) - talib.EMA(close, 26)
    k, d = talib.STOCH(high, low, close, 14, 3, 0, 3, 0)
    down, up = talib.AROON(high, low, 14)
    return {
        "sma": talib.SMA(close, 20),
        "ema": talib.EMA(close, 20),
        "macd.signal": talib.EMA(macd, 9),
        "macd.histogram": macd - talib.EMA(macd, 9),
        "stochastic.fastK": talib.STOCHF(high, low, close, 14, 1)[0],
        "stochastic.k": k,
        "stochastic.d": d,
        "atr": talib.ATR(high, low, close, 14),
        "adx": talib.ADX(high, low, close, 14),
        "aroon.up": up,
        "aroon.down": down,
        "donchian.lower": talib.MIN(low, 20),
        "donchian.upper": talib.MAX(high, 20),
        "lsma": talib.LINEARREG(close, 14),
        "rateOfChange": talib.ROC(close, 1),
        "autocorrelation": bars.close.rolling(5).apply(lambda window: acf(window, nlags=1)[1], raw=True),
        **smoothers(close),
        **trading_indicators(bars),
    }


def sampled(columns):
    def cell(value):
        return None if np.isnan(value) else float(f"{value:.11g}")

    return {name: [cell(value) for value in np.asarray(values)[SAMPLED]] for name, values in columns.items()}


bars = generated_bars()
volume = bars.volume.to_numpy()
noisy = bars.close.to_numpy() + volume / 2000
fitted = SimpleExpSmoothing(noisy, initial_level=noisy[0], initialization_method="known").fit()
reference = {
    "bars": bars.to_dict("list"),
    "sampled": SAMPLED,
    "indicators": sampled(indicators(bars)),
    "features": sampled(paper_features(bars)),
    "alphaOfNoisyClose": round(fitted.params["smoothing_level"], 4),
}
(ROOT / "test/indicators/fixtures/reference.json").write_text(json.dumps(reference, separators=(",", ":")) + "\n")
