"""Numerical checks of the note on infinite bases for the EQ kernel."""
