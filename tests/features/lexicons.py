"""Tiny invented lexicons in the formats of the downloadable ones."""

import gzip
import zipfile

SENTISTRENGTH_TABLES = {
    "SentimentLookupTable.txt": "glad\t3\tnote\ncozy \t2\ngloom*\t-3\ngloomless*\t2\nrot\t-4\n"
    "miss\t-2\nshining\t4\n",
    "BoosterWordList.txt": "very\t1\nslightly\t-1\n",
    "NegatingWordList.txt": "not\ndon't",
    "IdiomLookupTable.txt": "glad rags\t1\nlead boots\t-3\n",
    "EmoticonLookupTable.txt": ":(\t-1\n",
}


def write_lexicons(folder):
    folder.mkdir(exist_ok=True)
    (folder / "positive-words.txt").write_bytes(b"; a heading\r\n\r\nglad\r\nshining\r\nodd\r\n")
    (folder / "negative-words.txt").write_bytes(b"; na\xefve\ngloom\nodd\n")
    (folder / "urban_headwords.txt.gz").write_bytes(gzip.compress(b"rain\nzorbly\nblixt\n"))
    with zipfile.ZipFile(folder / "SentiStrengthDataEnglishOctober2019.zip", "w") as archive:
        for name, table in SENTISTRENGTH_TABLES.items():
            # A ZipInfo has a fixed date, so the version is the same each time.
            archive.writestr(zipfile.ZipInfo(name), table.replace("\n", "\r\n"))
    return folder
