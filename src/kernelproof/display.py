"""The hook by which results show themselves. report/ imports them, so they call it by name."""

import pkgutil


def rendered(renderer: str, *args: object, **options: object) -> str:
    """What a function of report/, named as "module:function", makes of the arguments."""
    return str(pkgutil.resolve_name(f"{__package__}.report.{renderer}")(*args, **options))
