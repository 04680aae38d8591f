"""The claims of the post "Infinite Bases for EQ kernel"."""
