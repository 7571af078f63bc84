"""How words sound, and which sounds rhyme."""
