FROM python:3.14-slim

COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt "/source[dask]" \
    && rm -r /source \
    && useradd --create-home versebase \
    && install -d -o versebase /var/lib/versebase /var/cache/versebase

USER versebase
ENV VERSEBASE_HOME=/var/lib/versebase VERSEBASE_CACHE=/var/cache/versebase
# Fetch the spaCy pipeline and compile the kernels now, not once for each worker.
RUN python -c "import versebase; versebase.analyze('Ada sings a line\nand then a rhyme', clean=False)"
WORKDIR /data
ENTRYPOINT ["versebase"]
