"""The tools under the picture in Explore."""
