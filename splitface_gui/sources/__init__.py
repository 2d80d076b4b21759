"""Reading photos, masks, videos, cameras, streams and CSV files."""
