"""What the face shows: the networks, their runtimes and the committees."""
