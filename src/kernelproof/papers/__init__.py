"""Claim files and notebooks, numerical studies, and the reproduction of whole sources."""
