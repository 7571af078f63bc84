"""The default models: what they read, how they are fitted, and how they are saved."""
