"""Scripts that rebuild the small models which ship with the package."""
