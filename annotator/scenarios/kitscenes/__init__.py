"""Reads parquet files in the KITScenes format."""
