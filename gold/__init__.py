"""Published corpora with people's labels, which both `training` and `benchmarks` read."""
