"""Draws predicted against measured, from the `--held-out` file of `python -m planner.calibration`.

python benchmarks/accuracy.py HELD-OUT.csv docs/accuracy.png
"""

import sys

import matplotlib.pyplot as plt
import numpy as np

PANELS = {
    "tpot_ms": "Time per token, ms",
    "output_tps": "Throughput, tokens/s",
    "ttft_ms": "First token, ms",
}
BAND = 0.25


def main(held_out: str, chart: str) -> None:
    table = np.genfromtxt(held_out, delimiter=",", names=True)
    figure, panels = plt.subplots(1, len(PANELS), figsize=(11, 4.1), layout="constrained")
    for axes, (column, title) in zip(panels, PANELS.items(), strict=True):
        rows = table[~np.isnan(table[column])]
        measured, predicted = rows[column], rows[f"predicted_{column}"]
        ends = np.array([min(*measured, *predicted) / 1.3, max(*measured, *predicted) * 1.3])
        axes.fill_between(
            ends, ends * (1 - BAND), ends * (1 + BAND), color="0.85", label=f"within {BAND:.0%}"
        )
        axes.scatter(measured, predicted, s=6, alpha=0.4, linewidths=0, label=f"{len(rows):,} points")
        axes.set(
            xscale="log", yscale="log", xlim=ends, ylim=ends, aspect="equal", xlabel="Measured", title=title
        )
        axes.legend(loc="upper left", frameon=False, markerscale=2)
    panels[0].set_ylabel("Predicted, with the point's source left out")
    figure.savefig(chart, dpi=100)


if __name__ == "__main__":
    main(*sys.argv[1:])
