"""A scikit-learn script with one import changed: four made-up groups, then a photo in 64 colours."""

import matplotlib.pyplot as plt
from sklearn.datasets import load_sample_image, make_blobs

from nearmean import KMeans  # was: from sklearn.cluster import KMeans

X, _ = make_blobs(n_samples=500, centers=4, random_state=1)
groups = KMeans(n_clusters=4, random_state=0).fit(X)

photo = load_sample_image("china.jpg") / 255  # comes with scikit-learn; by danielbuechele, CC BY 2.0
palette = KMeans(n_clusters=64, random_state=0).fit(photo.reshape(-1, 3))
reduced = palette.cluster_centers_[palette.labels_].reshape(photo.shape)

figure, ((before, after), (original, quantised)) = plt.subplots(2, 2, figsize=(9, 7), layout="constrained")
before.scatter(*X.T, s=8, color="grey")
after.scatter(*X.T, s=8, c=groups.labels_)
after.scatter(*groups.cluster_centers_.T, marker="x", color="red")
original.imshow(photo)
quantised.imshow(reduced)
for ax, title in zip(figure.axes, ["Before", "After", "The photo", "64 colours"], strict=True):
    ax.set_title(title)
figure.savefig("from_sklearn.png")
print(f"4 groups: SSE {groups.inertia_:.1f}; 64 colours: SSE {palette.inertia_:.1f}")
