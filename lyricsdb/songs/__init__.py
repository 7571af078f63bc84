"""Which statements are about the same song, and what that song is called."""
