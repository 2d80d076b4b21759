"""Teaching an attribute from a few examples: gathering them, fitting and testing the heads, and keeping the result."""
