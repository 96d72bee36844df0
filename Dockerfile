FROM node:22-bookworm-slim AS node

FROM python:3.12-slim-bookworm AS build
COPY --from=node /usr/local/bin/node /usr/local/bin/
COPY --from=node /usr/local/lib/node_modules /usr/local/lib/node_modules
RUN ln -s ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm
COPY . /source
ARG EXTRAS=s3
RUN python -m venv /opt/midrib && /opt/midrib/bin/pip install --no-cache-dir "/source[$EXTRAS]"

FROM python:3.12-slim-bookworm
COPY --from=build /opt/midrib /opt/midrib
RUN useradd --create-home midrib && install --directory --owner=midrib /data /home/midrib/.cache
USER midrib
ENV PATH=/opt/midrib/bin:$PATH MIDRIB_DATA_DIR=/data
EXPOSE 8000
CMD ["midrib", "serve", "--host", "0.0.0.0"]
