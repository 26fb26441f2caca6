"""sweep.py INPUT PLAN OUTPUT: every crossover of two moving averages with vectorbt, each in an account of its own."""
import json
import resource
import sys

import numpy as np
import pandas as pd
import vectorbt as vbt

CASH, FEE, AMOUNT = 100_000.0, 0.001, 250.0

plan = json.loads(sys.argv[2])
closes = np.fromfile(sys.argv[1]).reshape(plan["days"], -1)
is_warm = np.cumsum(~np.isnan(closes), axis=0) >= max(plan["slow"])
first_day = int(is_warm.any(axis=1).argmax())
index = pd.date_range("2000-01-01", periods=len(closes) - first_day)
# Column by column is the quicker layout for vectorbt.
traded = pd.DataFrame(np.asfortranarray(closes[first_day:]), index=index, copy=False)


def simulate(fast, slow):
    """Yesterday's averages decide today's close. Its time goes by the cell, so one account at a time only saves memory."""
    entries, exits = np.zeros((2, *traded.shape[::-1]), bool).transpose(0, 2, 1)
    np.greater(fast, slow, out=entries[1:])
    np.less_equal(fast, slow, out=exits[1:])
    return vbt.Portfolio.from_signals(
        traded, entries, exits, size=AMOUNT / (1 + FEE), size_type="value", fees=FEE,
        init_cash=CASH, cash_sharing=True, group_by=True, freq=pd.Timedelta(days=1),
    )


def average(window):
    """Every candidate waits until a stock is past the longest warm-up."""
    return np.asfortranarray(np.where(is_warm, vbt.MA.run(closes, window).ma.values, np.nan)[first_day:-1])


def sweep(fasts, slows):
    averages = {window: average(window) for window in {*fasts, *slows}}
    accounts = (simulate(averages[fast], averages[slow]) for fast in fasts for slow in slows)
    return [float(account.sharpe_ratio(year_freq="252 days")) for account in accounts]


def trades(fast, slow):
    fields = ["col", "entry_idx", "exit_idx", "entry_price", "exit_price", "pnl"]
    return simulate(average(fast), average(slow)).trades.values[fields].tolist()


def usage():
    return resource.getrusage(resource.RUSAGE_SELF)


sweep(plan["fast"][:1], plan["slow"][:1])  # Numba compiles here.
start = usage().ru_utime
sharpes = sweep(plan["fast"], plan["slow"])
result = {"seconds": usage().ru_utime - start, "peakBytes": usage().ru_maxrss * 1024, "sharpes": sharpes, "firstDay": first_day}
with open(sys.argv[3], "w") as file:
    json.dump({**result, "trades": [trades(**values) for values in plan["checked"]]}, file)
print("{}")
