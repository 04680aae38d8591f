"""Signs that take an argument: along a path, by induction, or box by box."""
