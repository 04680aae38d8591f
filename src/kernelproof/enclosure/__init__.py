"""Certified values in Arb."""
