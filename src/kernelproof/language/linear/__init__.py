"""Matrices of any size, random vectors and inner products, whose names stand for wholes."""
