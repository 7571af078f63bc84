"""The built-in families, by subject. Each module with a `FAMILY` is one."""
