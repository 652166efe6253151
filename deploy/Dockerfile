# From the root of the repository: docker build --file deploy/Dockerfile --tag grantline .
ARG BASE=python:3.11-slim-bookworm
# The same Python, with a C compiler.
ARG BUILDER=python:3.11-bookworm

FROM ${BUILDER} AS build
WORKDIR /src
COPY pyproject.toml hatch_build.py constraints.txt README.md ./
COPY worker worker
COPY schemas schemas
COPY deploy/seed-model ./
RUN python -m venv /opt/grantline \
    && /opt/grantline/bin/pip install --only-binary :all: -c constraints.txt . \
    && /opt/grantline/bin/pip uninstall --yes pip setuptools \
    && install -m 755 seed-model /opt/grantline/bin/

FROM ${BASE}
COPY --from=build /opt/grantline /opt/grantline
# A worker uses one core. numpy's thread pool would size itself to the host and not to the container.
ENV PATH=/opt/grantline/bin:$PATH \
    OMP_NUM_THREADS=1 \
    GRANTLINE_METRICS_HOST=0.0.0.0
# By number, so that Kubernetes can check runAsNonRoot.
USER 10001:10001
EXPOSE 9464
HEALTHCHECK --start-period=30s \
    CMD ["python", "-c", "import http.client as h, os; c = h.HTTPConnection('127.0.0.1', int(os.getenv('GRANTLINE_METRICS_PORT') or 9464)); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["grantline"]
CMD ["run"]
