"""The figures and tables of each source."""
