"""The hook by which results show themselves. report/ imports them, so they call it by name."""

import pkgutil

# Control characters steer a terminal, and the overrides of direction make text read otherwise.
_UNSEEN = (*range(9), *range(11, 32), *range(127, 160), *range(8234, 8239), *range(8294, 8298))
_MARKED = dict.fromkeys((*_UNSEEN, *range(0xD800, 0xE000)), "?")


def visible(text: object) -> str:
    """A user's text, fit to be shown anywhere."""
    return "" if text is None else str(text).replace("\r\n", "\n").translate(_MARKED)


def rendered(renderer: str, *args: object, **options: object) -> str:
    """What a function of report/, named as "module:function", makes of the arguments."""
    return str(pkgutil.resolve_name(f"{__package__}.report.{renderer}")(*args, **options))
