"""Counts in words."""


def counted(count: int, one: str, many: str = "") -> str:
    """A count with its noun, as in "1 photo" and "2 photos". `many` is for an irregular plural."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"
