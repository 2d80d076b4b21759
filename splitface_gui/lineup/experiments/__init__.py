"""The paper's experiments, on any gallery."""
