"""The tools under the picture. Each is named for the question that it answers."""
