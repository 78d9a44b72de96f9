"""K-means as the textbook has it, in NumPy, and data to try it on."""

import numpy as np


def squares(X, centres):
    """From differences in extended precision, over the cells present."""
    return np.nansum((np.asarray(X, np.longdouble)[:, None] - centres) ** 2, axis=2)


def lloyd(X, centres, weights=None, max_iter=300, cosine=False, trim=0.0):
    """Centres, labels, error and iterations. No cluster may fall empty."""
    X, centres = np.array(X, float), np.array(centres, float)
    weights = np.ones(len(X)) if weights is None else np.asarray(weights, float)
    if cosine:
        X, centres = unit(X), unit(centres)

    def assign():
        gaps = squares(X, centres).astype(float)
        own = gaps.min(axis=1)
        cutoff = (
            min(c for c in own if weights[own > c].sum() <= trim * weights.sum() + 1e-9) if trim else np.inf
        )
        return np.where(own > cutoff, -1, gaps.argmin(axis=1)), weights[own <= cutoff] @ own[own <= cutoff]

    for iteration in range(1, max_iter + 1):  # noqa: B007
        members = (assign()[0] == np.arange(len(centres))[:, None]) * weights
        moved = members @ np.nan_to_num(X) / (members @ ~np.isnan(X))
        before, centres = centres, unit(moved) if cosine else moved
        if np.array_equal(before, centres):
            break
    return centres, *assign(), iteration


def unit(X):
    return X / np.linalg.norm(X, axis=1, keepdims=True)


def blobs(n, d, groups, spread=4.0, seed=0):
    rng = np.random.default_rng(seed)
    truth = np.arange(n) % groups
    return rng.normal(size=(groups, d))[truth] * spread + rng.normal(size=(n, d)), truth


def same_partition(a, b):
    return len(set(zip(a, b, strict=True))) == len(set(a)) == len(set(b))
