"""Theorems that make a kernel positive semidefinite, and the check of a counterexample."""
