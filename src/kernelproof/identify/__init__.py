"""System identification with the kernels that the suite checks."""
