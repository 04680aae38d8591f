"""Run `main()` of every benchmark, or of those named: python -m benchmarks [NAME]..."""

import pkgutil
import sys
from importlib import import_module
from pathlib import Path

found = [m.name for m in pkgutil.iter_modules([str(Path(__file__).parent)]) if m.name[0] != "_"]
chosen = sys.argv[1:] or found
if unknown := set(chosen) - set(found):
    sys.exit(f"no benchmark is named {min(unknown)}; choose from {', '.join(found)}")
del sys.argv[1:]  # a benchmark may read options of its own
for name in chosen:
    module = import_module(f"benchmarks.{name}")
    if hasattr(module, "main"):
        print(f"\n== {name}: {(module.__doc__ or '').splitlines()[0]}\n", flush=True)
        module.main()
