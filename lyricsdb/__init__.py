"""The database and what every stage shares."""
