"""Which songs, features and labels an experiment or an export uses, and reading them."""
