"""The paper's experiments, which can run on any gallery."""
