"""Which words a lyric uses, how many and how varied."""

FAMILY_MODULES = ("bag_of_words", "diversity", "nonstandard_words", "pace", "slang", "text_style")
