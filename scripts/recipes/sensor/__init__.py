"""What makes the shipped occlusion sensor. docs/sensing.md has the commands."""
