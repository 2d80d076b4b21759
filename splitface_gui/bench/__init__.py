"""The measurements of `splitface bench`."""
