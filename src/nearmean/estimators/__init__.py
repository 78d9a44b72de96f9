"""scikit-learn's interface. The only package that imports scikit-learn."""
