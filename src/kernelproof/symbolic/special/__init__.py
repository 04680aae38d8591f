"""The standard functions: where each exists, and its value there. A file a family."""
