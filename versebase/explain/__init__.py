"""One song, explained: its lyrics with their evidence, as a page or in the terminal."""
