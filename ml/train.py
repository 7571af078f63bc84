"""`python -m ml.train` starts `versebase train`.

Only that program can ask the ETL whether the marts were built by the installed code.
"""

import os
import sys

if __name__ == "__main__":
    os.execv(sys.executable, [sys.executable, "-P", "-m", "versebase", "train", *sys.argv[1:]])
