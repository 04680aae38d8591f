"""Matrices of any size, as polynomials in letters that do not commute.

An identity holds for all sizes if its shapes fit and it is a combination of the hypotheses
(`relations.py`). Traces, determinants and other numbers become names for the scalar prover.
"""
