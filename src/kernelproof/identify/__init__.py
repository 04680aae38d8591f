"""Estimators that run the catalogue's formulas."""
