"""The config file: its models, one module an area, and the loader."""
