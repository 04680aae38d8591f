"""Settings for every test."""

import os

# Tests run in parallel, and a thread pool in each would only make them wait for one another.
os.environ.setdefault("OMP_NUM_THREADS", "1")

pytest_plugins = ["pytester"]
