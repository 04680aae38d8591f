"""Numerical checks of the paper on the continuous-time DC kernel."""
