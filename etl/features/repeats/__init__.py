"""Lines and stanzas that come back."""
