"""Observability of nonlinear systems, in SymPy."""
