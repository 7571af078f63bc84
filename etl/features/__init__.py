"""The built-in feature families. Each module with a `FAMILY` in this package is one."""
