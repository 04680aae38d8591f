"""Numerical checks of the paper on maximum entropy and the discrete stable spline kernel."""
