"""State-space models on arrays of times: the recursions behind `gram`."""
