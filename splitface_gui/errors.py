"""The one exception that users are meant to see."""


class SplitFaceError(Exception):
    """A failure whose message names the cause, in one line fit to show to the user."""


class WouldOverwriteError(SplitFaceError):
    """On the command line this is wrong usage."""


def describe(error: BaseException) -> str:
    """One line for any exception. Those that nobody expected carry their type, for the bug report."""
    if isinstance(error, SplitFaceError):
        return " ".join(str(error).splitlines())  # it may quote a cell with a line break
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return f"{type(error).__name__}: {' '.join(str(error).split())}"
