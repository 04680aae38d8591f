"""Figures and tables for the paper on maximum entropy and the discrete stable spline kernel."""
