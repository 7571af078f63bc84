"""Wurzinger's sweep over playlists, feature sets and classifiers (chapter 6)."""
