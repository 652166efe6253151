"""The model file: its format, its checks and its reload."""
