"""A fitted model as scikit-learn's own objects, which skl2onnx, skops and MLflow know."""

from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from nearmean.engine.kernels.arrays import Floats, squared_lengths

_FAR = 10
"""Centres this many times their spread from the origin cost scikit-learn two digits of each distance."""


def to_sklearn(model: Any) -> Any:
    """scikit-learn's `KMeans` with the model's centres, last in a pipeline if the rows need preparing."""
    # Imported only now, for a quick start-up.
    from sklearn.cluster import KMeans
    from sklearn.decomposition import TruncatedSVD
    from sklearn.pipeline import make_pipeline, make_union
    from sklearn.preprocessing import FunctionTransformer, Normalizer, StandardScaler

    check_is_fitted(model, "cluster_centers_")
    predictor = model._predictor()
    if predictor.cutoff < np.inf:
        raise ValueError(
            "A model fitted with trim gives far rows the label -1, which no scikit-learn estimator does. "
            "To ship it, compare each row's squared distance with cutoff_ yourself."
        )
    if predictor.blanks:
        raise ValueError(
            "A model with missing='skip' measures a row over the cells present, which no scikit-learn "
            "estimator does. If the new rows have no blanks, call set_params(missing='error') first."
        )
    centres = np.array(predictor.centres, order="C")
    (k, d), dtype = centres.shape, centres.dtype
    steps = [_fitted(Normalizer(), d)] if predictor.cosine else []
    if (origin := _far_origin(centres)) is not None:
        steps.append(_fitted(StandardScaler(with_std=False), d, mean_=origin, var_=None, scale_=None))
        centres -= origin
    offsets = np.asarray(getattr(model, "offsets_", 0.0))
    if np.ptp(offsets):
        # One more column, zero in the rows and the offset's root in the centres, adds it to each square.
        zero = _fitted(TruncatedSVD(1), d, components_=np.zeros((1, d), dtype))
        steps.append(make_union(_fitted(FunctionTransformer(), d), zero))
        centres = np.column_stack([centres, np.sqrt(offsets - offsets.min()).astype(dtype)])
    kmeans = _fitted(KMeans(k), centres.shape[1], cluster_centers_=centres, _n_features_out=k, _n_threads=1)
    steps.append(kmeans)
    if hasattr(model, "feature_names_in_"):
        steps[0].feature_names_in_ = model.feature_names_in_.copy()
    return make_pipeline(*steps) if len(steps) > 1 else kmeans


def _fitted(estimator: Any, columns: int, **learnt: Any) -> Any:
    vars(estimator).update(learnt, n_features_in_=columns)
    return estimator


def _far_origin(centres: Floats) -> Floats | None:
    """(d,) the centres' mean, if rows must be measured from it.

    scikit-learn and ONNX expand a squared distance into products, which cancel far from the origin. On the
    places of one city in float32, most labels would be wrong.
    """
    mean = centres.mean(axis=0, dtype=np.float64)
    spread = squared_lengths(centres - mean).mean()
    return mean.astype(centres.dtype) if 0 < _FAR**2 * spread < (mean**2).sum() else None
