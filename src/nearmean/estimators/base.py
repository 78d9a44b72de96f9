"""What both estimators share: taking input as scikit-learn does, and using fitted centres."""

import inspect
import warnings
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, ClusterMixin, TransformerMixin
from sklearn.utils import check_array
from sklearn.utils.validation import check_is_fitted, validate_data

from nearmean.engine.gpu.device import home_of, like, off_gpu, uses_gpu
from nearmean.engine.kernels.arrays import Floats, Labels
from nearmean.engine.kernels.dtypes import BFLOAT16, IN_PLACE, as_numpy, precision_of, widened
from nearmean.engine.sources.reading.reader import Reader
from nearmean.engine.sources.sparse import check_indices
from nearmean.estimators.exporting import to_sklearn
from nearmean.fit import Settings, Stage
from nearmean.fit.checks import check_shape, refuse_masked
from nearmean.fit.indexing import index_centres
from nearmean.fit.opening import is_lazy, is_streamed, unpacked
from nearmean.fit.plan import is_given
from nearmean.fit.predicting import Codebook, Predictor
from nearmean.fit.seeds import seed_from

_CODEBOOKS: WeakKeyDictionary[Any, Codebook] = WeakKeyDictionary()
"""Kept beside the estimators, so that using one changes neither it nor its pickle."""


def as_array(X: Any) -> Any:
    """As `as_numpy`. An array on a GPU is copied to main memory."""
    return X if type(X) is np.ndarray and X.dtype.kind != "V" else as_numpy(off_gpu(X))


def as_rows(X: Any, estimator: Any = None) -> Any:
    """An array, a CSR matrix or a stream. The engine checks the cells, and names the place of a bad one."""
    if type(X) is np.ndarray and X.ndim == 2 and X.size and X.dtype in IN_PLACE:
        return X
    X = as_array(unpacked(X))
    if isinstance(X, np.ndarray) and X.dtype == BFLOAT16:
        check_shape(X.shape)
        return X
    if isinstance(X, Reader) or is_lazy(X) or (is_streamed(X) and X.dtype.kind in "biuf"):
        if X.ndim != 2:
            check_shape(X.shape)
        return X
    refuse_masked(X)
    if getattr(X, "format", "csr") != "csr" and hasattr(X, "tocsr") and X.ndim == 2:
        check_indices(X)  # before it is converted
    return check_array(
        X,
        accept_sparse="csr",
        dtype=list(IN_PLACE),
        ensure_all_finite=False,
        estimator=estimator,
        input_name="X",
    )


def _as_floats(rows: Any) -> Any:
    if (
        isinstance(rows, Reader)
        or is_lazy(rows)
        or home_of(rows)
        or rows.dtype == (precision := precision_of(rows))
    ):
        return rows
    return widened(rows, precision) if isinstance(rows, np.ndarray) else rows.astype(precision)


class Centroids(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator):  # type: ignore[misc]
    n_clusters: int
    init: Any
    n_init: Any
    max_iter: int
    random_state: Any
    n_jobs: int | None
    _device: Any = "cpu"
    cluster_centers_: Floats
    labels_: Labels
    inertia_: float
    n_iter_: int
    n_features_in_: int
    stages_: list[Stage]

    def _rows(self, X: Any, *, reset: bool) -> Any:
        X = unpacked(X)
        if stays := home_of(X) and uses_gpu(X, str(self._device)):
            check_shape(tuple(X.shape))
        rows = X if stays else as_rows(X, self)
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
        if not hasattr(self, "cluster_centers_"):
            check_is_fitted(self, "cluster_centers_")
        return self._rows(X, reset=False)

    def _settings(self, rows: Any, **more: Any) -> Settings:
        init, seed = off_gpu(self.init), seed_from(self.random_state)
        if callable(init):
            state = np.random.RandomState(seed % 2**32)
            init = lambda: off_gpu(self.init(_as_floats(rows), self.n_clusters, random_state=state))  # noqa: E731
        settings = Settings(self.n_clusters, init, self.n_init, self.max_iter, seed=seed, **more)
        if is_given(settings) and self.n_init not in ("auto", 1):
            warnings.warn(
                "Explicit initial center position passed: performing only one init in "
                f"{type(self).__name__} instead of n_init={self.n_init}.",
                RuntimeWarning,
                stacklevel=3,
            )
        return settings

    def _predictor(self, **how: Any) -> Predictor:
        codebook = _CODEBOOKS.get(self) or _CODEBOOKS.setdefault(self, Codebook())
        centres = self.cluster_centers_
        centres = like(None, centres) if home_of(centres) else centres
        return Predictor(centres, n_jobs=self.n_jobs, codebook=codebook, device=self._device, **how)

    @property
    def _n_features_out(self) -> int:
        return len(self.cluster_centers_)

    def predict(self, X: Any) -> Labels:
        """The nearest centre of each row, ties to the lowest index; -1 beyond a trimmed fit's cut-off.

        `offsets_` are added to the squared distances.
        """
        rows = self._new_rows(X)
        labels: Labels = self._predictor().labels(rows)
        return labels

    def nearest(self, X: Any, n: int = 1) -> tuple[Floats, Labels]:
        """The distances to each row's `n` nearest centres, nearest first, and which those are.

        `offsets_` take part in the choice, but not in the distances that are given.
        """
        rows = self._new_rows(X)
        indices, squares = self._predictor().nearest_n(rows, n)
        return like(rows, squares**0.5, precision_of(rows)), indices

    def fit_predict(self, X: Any, y: Any = None, sample_weight: Any = None) -> Labels:
        """Fit, and give `labels_`."""
        labels: Labels = self.fit(X, sample_weight=sample_weight).labels_
        return labels

    def transform(self, X: Any) -> Floats:
        """The distance from each row to each centre."""
        rows = self._new_rows(X)
        return self._predictor().distances(rows)

    def fit_transform(self, X: Any, y: Any = None, sample_weight: Any = None) -> Floats:
        """Fit, and give the distance from each row to each centre."""
        found: Floats = self.fit(X, sample_weight=sample_weight).transform(X)
        return found

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """Minus the weighted sum of squared distances to the nearest centres."""
        rows = self._new_rows(X)
        return -self._predictor().error(rows, sample_weight)

    def index_centers(self, X: Any) -> Floats:
        """(n_clusters, n_features) centres with which an inverted-file index over X scans fewer rows.

        They are not the clusters' means, so the index must assign the rows itself. The model is unchanged.
        """
        rows = self._new_rows(X)
        return index_centres(self._predictor(), rows, seed_from(self.random_state))

    def to_sklearn(self) -> Any:
        """A scikit-learn estimator or pipeline that predicts the same. ValueError says why if none can."""
        return to_sklearn(self)

    def __getstate__(self) -> dict[str, Any]:
        """Lazy labels are left behind, as they hold all the data. Arrays leave the GPU, to open anywhere."""
        state = {name: value for name, value in super().__getstate__().items() if not is_lazy(value)}
        return state | {name: like(None, as_array(value)) for name, value in state.items() if home_of(value)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A parameter that is newer than the pickle takes its default."""
        parameters = inspect.signature(type(self).__init__).parameters.values()
        super().__setstate__(
            {each.name: each.default for each in parameters if each.default is not each.empty} | state
        )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
