"""The catalogue of kernels, their derived theory, and checks of code against them."""
