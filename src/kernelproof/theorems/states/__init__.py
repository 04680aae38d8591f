"""Kernels with a state: their models, and the least order of one."""
