"""Invented songs, written for this project, and a site on loopback that serves them."""

from versebase.demo.files import write_files
from versebase.demo.site import serve_lyrics
from versebase.demo.songs import DemoSong, demo_songs

__all__ = ["DemoSong", "demo_songs", "serve_lyrics", "write_files"]
