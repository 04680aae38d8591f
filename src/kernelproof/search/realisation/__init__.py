"""Find a state-space model of a kernel. Nothing here is trusted."""
