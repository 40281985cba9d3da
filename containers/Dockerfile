# Build from the repository's root. docs/deployment.md has the commands.

# Any Debian-like image with Python 3.11 or newer and its venv module.
ARG BASE=docker.io/library/python:3.11.7-slim-bookworm

FROM ${BASE} AS dependencies
# Nextflow reads a task's use of memory with ps.
RUN command -v ps || (apt-get update && apt-get install --yes --no-install-recommends procps \
    && rm -rf /var/lib/apt/lists/*)
ENV PATH=/opt/sweepflow/bin:$PATH PIP_NO_CACHE_DIR=1
COPY pyproject.toml constraints.txt /usr/src/sweepflow/
WORKDIR /usr/src/sweepflow
RUN python3 -m venv /opt/sweepflow \
    && python -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["dependencies"], sep="\n")' > requirements.txt \
    && pip install --constraint constraints.txt --requirement requirements.txt

FROM dependencies AS library
# Numba's cache holds for one type of CPU, so the kernels are compiled for a type that every node
# can run: any x86 with AVX2. For Arm, give --build-arg CPU=generic.
ARG CPU=x86-64-v3
ENV NUMBA_CPU_NAME=${CPU} NUMBA_CPU_FEATURES=""
COPY LICENSE README.md ./
COPY bin bin
COPY src src
RUN pip install --no-deps . && python -m sweepflow.pipeline.warm \
    && useradd --uid 10001 --no-create-home --home-dir /nonexistent sweepflow
WORKDIR /tmp
CMD ["sweepflow", "--help"]

FROM library AS gpu
# The two builds have the same files, so one has to go before the other comes.
RUN version=$(python -c 'from sweepflow.runtime.versions import version_of; print(version_of("tensorflow"))') \
    && pip uninstall --yes tensorflow-cpu \
    && pip install --constraint /usr/src/sweepflow/constraints.txt "tensorflow[and-cuda]==$version"
USER 10001

# The last stage is the default.
FROM library AS cpu
USER 10001
