"""The operating system's certificates, for downloads that other libraries make."""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager

import truststore


@contextmanager
def system_certificates() -> Iterator[None]:
    """Python's own list is empty on a fresh Mac, and lacks the certificate of a school's or a company's proxy."""
    already_on = ssl.SSLContext is truststore.SSLContext
    truststore.inject_into_ssl()
    try:
        yield
    finally:
        if not already_on:
            truststore.extract_from_ssl()
