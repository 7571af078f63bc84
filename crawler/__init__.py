"""The Scrapy project: looks songs up and fills `raw`."""
