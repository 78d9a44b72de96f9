"""What both estimators share: taking input as scikit-learn does, and using fitted centres."""

import warnings
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, ClusterMixin, TransformerMixin
from sklearn.utils import check_array
from sklearn.utils.validation import check_is_fitted, validate_data

from nearmean.engine.kernels.arrays import Floats, Labels
from nearmean.fit import Settings
from nearmean.fit.assigning import distances, error_of, labels_of
from nearmean.fit.checks import check_shape, refuse_masked
from nearmean.fit.opening import is_lazy, is_streamed
from nearmean.fit.plan import is_given
from nearmean.fit.seeds import seed_from

_FLOATS = (np.float64, np.float32)


def as_rows(X: Any, estimator: Any = None) -> Any:
    """An array or CSR matrix of floats. The engine checks the cells, and names the place of a bad one."""
    if type(X) is np.ndarray and X.ndim == 2 and X.size and X.dtype in _FLOATS:
        return X
    if is_lazy(X) or (is_streamed(X) and X.dtype.kind in "biuf"):
        if X.ndim != 2:
            check_shape(X.shape)
        return X
    refuse_masked(X)
    return check_array(
        X,
        accept_sparse="csr",
        dtype=list(_FLOATS),
        ensure_all_finite=False,
        estimator=estimator,
        input_name="X",
    )


class Centroids(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator):  # type: ignore[misc]
    n_clusters: int
    init: Any
    n_init: Any
    max_iter: int
    random_state: Any
    cluster_centers_: Floats
    labels_: Labels
    inertia_: float
    n_iter_: int
    n_features_in_: int

    def _rows(self, X: Any, *, reset: bool) -> Any:
        rows = as_rows(X, self)
        unnamed = type(X) is np.ndarray and not hasattr(self, "feature_names_in_")
        if unnamed and reset:
            self.n_features_in_ = X.shape[1]
        elif not (unnamed and X.shape[1] == getattr(self, "n_features_in_", X.shape[1])):
            # Only the columns matter here, and a lazy frame's rows are not worth counting.
            described = getattr(X, "_meta", X) if is_lazy(X) and hasattr(X, "columns") else X
            named = hasattr(described, "columns")
            validate_data(
                self, described if named else np.empty((1, rows.shape[1])), reset=reset, skip_check_array=True
            )
        return rows

    def _new_rows(self, X: Any) -> Any:
        if "cluster_centers_" not in vars(self):
            check_is_fitted(self, "cluster_centers_")
        return self._rows(X, reset=False)

    def _settings(self, rows: Any, **more: Any) -> Settings:
        init, seed = self.init, seed_from(self.random_state)
        if callable(init):
            state = np.random.RandomState(seed % 2**32)
            init = lambda: self.init(rows, self.n_clusters, random_state=state)  # noqa: E731
        settings = Settings(self.n_clusters, init, self.n_init, self.max_iter, seed=seed, **more)
        if is_given(settings) and self.n_init not in ("auto", 1):
            warnings.warn(
                "Explicit initial center position passed: performing only one init in "
                f"{type(self).__name__} instead of n_init={self.n_init}.",
                RuntimeWarning,
                stacklevel=3,
            )
        return settings

    def _measure(self) -> dict[str, Any]:
        """How new rows are measured."""
        return {"metric": "euclidean", "cutoff": np.inf, "n_jobs": None}

    @property
    def _n_features_out(self) -> int:
        return len(self.cluster_centers_)

    def predict(self, X: Any) -> Labels:
        """The nearest centre of each row, ties to the lowest index; -1 beyond a trimmed fit's cut-off."""
        labels: Labels = labels_of(self._new_rows(X), self.cluster_centers_, **self._measure())
        return labels

    def fit_predict(self, X: Any, y: Any = None, sample_weight: Any = None) -> Labels:
        """Fit, and give `labels_`."""
        labels: Labels = self.fit(X, sample_weight=sample_weight).labels_
        return labels

    def transform(self, X: Any) -> Floats:
        """The distance from each row to each centre."""
        rows, how = self._new_rows(X), self._measure()
        return distances(rows, self.cluster_centers_, metric=how["metric"], n_jobs=how["n_jobs"])

    def fit_transform(self, X: Any, y: Any = None, sample_weight: Any = None) -> Floats:
        """Fit, and give the distance from each row to each centre."""
        found: Floats = self.fit(X, sample_weight=sample_weight).transform(X)
        return found

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """Minus the weighted sum of squared distances to the nearest centres."""
        return -error_of(self._new_rows(X), self.cluster_centers_, sample_weight, **self._measure())

    def __getstate__(self) -> dict[str, Any]:
        """Lazy labels are left behind: they hold the data that they would be computed from."""
        return {name: value for name, value in super().__getstate__().items() if not is_lazy(value)}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
