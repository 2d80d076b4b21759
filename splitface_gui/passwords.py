"""Removing passwords from URLs before they appear in a message, a title or a file of results."""

import re

# Mistyped schemes count too: rstp://, rtsp:/, rtsp//, rtsp;\\
_SCHEME = re.compile(r"[^:@]*?(?:[:;]+ *[/\\]+|[/\\]{2,})")
_NEXT_URL = re.compile(r"(?=\b[a-z]{3,5}://)", re.IGNORECASE)
_HOST = re.compile(r"(?:localhost|[\w-]+(?:\.[\w-]+)+|\[[\da-f:.]+\])(?::\d+)?(?:[/?\\]|$)", re.IGNORECASE)
# Cameras take these in the query, and some in the path, as in /user=admin_password=secret.
_SECRET_VALUE = re.compile(
    r"((?:(?:pas|pw|psw|psk|secret|token|key|auth|sig|cred)[\w.-]{0,20}|(?<![a-z])(?:p|pin|code))=)"
    r"[^&]*(?:&[^&=]*(?=&|$))*",
    re.IGNORECASE,
)


def _without_login(text: str) -> str:
    scheme = found[0] if (found := _SCHEME.match(text)) else ""
    rest = text[len(scheme) :]
    has_password = ":" in rest.rpartition("@")[0]
    has_name_alone = scheme.endswith("//") and "@" in rest.partition("/")[0]
    if _HOST.match(rest) or not (has_password or has_name_alone):
        return text
    # People type / and @ into passwords unescaped, so the login ends where something like a host begins.
    ends = [at.end() for at in re.finditer("@", rest)]
    return scheme + rest[next((end for end in ends if _HOST.match(rest, end)), ends[-1]) :]


def without_password(text: str) -> str:
    """Remove the login and the secret parameters from every URL in the text, even a mistyped one."""
    text = "".join(map(_without_login, _NEXT_URL.split(text)))
    return _SECRET_VALUE.sub(r"\1***", text) if "?" in text or _SCHEME.match(text) else text
