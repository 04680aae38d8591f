"""Numerical checks of the paper on spline kernels with dimensionality reduction."""
