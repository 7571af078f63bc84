"""What a family needs beside its code: data files, packages, and lexicons that a user downloads."""
