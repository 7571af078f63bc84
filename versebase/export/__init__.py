"""Features as a file for other tools, with a data dictionary, versions and citations."""
