"""Kernels of vectors: their coordinates, and when they are valid."""
