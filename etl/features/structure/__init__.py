"""Lines and stanzas that come back, and the form that they give a song."""

FAMILY_MODULES = ("blocks", "repetition", "song_form")
