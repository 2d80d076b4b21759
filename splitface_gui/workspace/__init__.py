"""What the user has opened, painted and selected, with no widgets."""
