"""From files to cleaned texts and their features."""
