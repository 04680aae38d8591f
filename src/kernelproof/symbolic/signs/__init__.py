"""Regions of parameter values, and the signs that values have in them."""
