"""Results as terminal text, JSON, Markdown and HTML."""
