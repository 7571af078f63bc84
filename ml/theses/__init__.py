"""The experiments of Fang (2016) and Wurzinger (2017), as presets of `versebase train`."""
