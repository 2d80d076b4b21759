"""Scripts that take the pictures in the docs."""
