"""Evaluation in mpmath, as a second opinion. Never imports `symbolic`."""
