"""Exact reasoning, region by region. Never imports `numeric`."""
