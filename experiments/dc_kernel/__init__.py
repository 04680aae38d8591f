"""Figures and tables for "Continuous-time DC kernel"."""
