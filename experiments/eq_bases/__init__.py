"""Figures and tables for the note on infinite bases for the EQ kernel."""
