"""Reading the files that users bring into `raw.records`."""
