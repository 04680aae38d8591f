"""Text, LaTeX and SymPy objects, read into statements."""
