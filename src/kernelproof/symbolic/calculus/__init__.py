"""Integrals, sums and products."""
