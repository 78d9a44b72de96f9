"""scikit-learn's interface. No other package imports scikit-learn."""

from nearmean.estimators.functions import k_means, k_means_many, kmeans_plusplus
from nearmean.estimators.kmeans import KMeans
from nearmean.estimators.minibatch import MiniBatchKMeans

__all__ = ["KMeans", "MiniBatchKMeans", "k_means", "k_means_many", "kmeans_plusplus"]
