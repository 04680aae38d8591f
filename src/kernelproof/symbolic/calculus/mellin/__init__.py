"""Integrals of a power times one or two functions whose Mellin transforms are gamma products."""
