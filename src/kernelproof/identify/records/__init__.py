"""Measured records, from the files in which people save them."""
