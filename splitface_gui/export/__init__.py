"""Writing results, heatmaps, videos, HTML pages and ONNX files."""
