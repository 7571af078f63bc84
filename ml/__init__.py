"""Experiments and models: reads `marts`, writes `ml`."""
