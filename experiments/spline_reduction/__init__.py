"""Figures and tables for the paper on spline kernels with dimensionality reduction."""
