"""Parts of speech, phrases and pronouns."""

FAMILY_MODULES = ("chunks", "parts_of_speech", "pronouns")
