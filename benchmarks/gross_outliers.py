"""How often a clean skewed table loses a row as a gross outlier, and how often a mistyped cell is caught."""

import numpy as np

from nearmean.analysis.prepare.gross import find_fences
from nearmean.table import ReadOptions, read_table

TABLES = 1000


def clean(rng):
    """Made-up amounts: 30 to 3,000 rows, and 3 to 12 lognormal, exponential or Pareto columns."""
    rows, columns = rng.choice([30, 100, 300, 1000, 3000]), rng.choice([3, 6, 12])
    size = rng.lognormal(0, rng.uniform(0, 1), (rows, 1))
    own = [
        rng.lognormal(0, rng.uniform(0.1, 1.5), (rows, columns)),
        rng.exponential(size=(rows, columns)),
        1 + rng.pareto(rng.uniform(1.2, 3), (rows, columns)),
    ]
    return 100 * size * own[rng.integers(3)]


def with_top_tier(rng, also_elsewhere=True):
    """1% to 2% of the rows, three at least, are 5 to 50 times the largest of the rest in one column."""
    values = clean(rng)
    top = max(3, int(len(values) * rng.uniform(0.01, 0.02)))
    values[:top, 0] = values[:, 0].max() * rng.uniform(5, 50, top)
    if also_elsewhere:
        values[:top, 1] = np.quantile(values[:, 1], 0.95) * rng.uniform(1, 3, top)
    return values


def mistyped(rng):
    values = clean(rng)
    values[0, 0] = 1000 * values[:, 0].max()
    return values


def loses_a_row(values):
    every = ReadOptions(columns=(f"1..{values.shape[1]}",), keep_totals=True)
    return find_fences(read_table(values, every)) is not None


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    for name, draw in {
        "clean": clean,
        "a top tier, high in a second column": with_top_tier,
        "a top tier in one column": lambda rng: with_top_tier(rng, also_elsewhere=False),
        "a cell 1,000 times the largest": mistyped,
    }.items():
        print(f"{name}: {np.mean([loses_a_row(draw(rng)) for _ in range(TABLES)]):.1%} lose a row")
