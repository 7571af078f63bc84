"""Cross-validating the default models, and those that users pick, beside baselines."""
