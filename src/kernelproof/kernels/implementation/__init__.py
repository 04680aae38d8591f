"""Floating-point code, held against the formula that it is meant to compute."""
