# One image with berth, berth-api and berth-controller, installed from the same tarball as anywhere else.
ARG NODE_IMAGE=node:24-bookworm-slim

FROM ${NODE_IMAGE} AS build
WORKDIR /source
COPY . .
RUN npm pack && npm install --global --prefix /opt/berth ./berth-*.tgz

FROM ${NODE_IMAGE}
# For forwards through git.
RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates git openssh-client \
  && rm -rf /var/lib/apt/lists/* \
  && install --directory --owner=node --group=node /data
COPY --from=build /opt/berth /opt/berth
ENV PATH=/opt/berth/bin:${PATH} NODE_ENV=production
# The user "node": by number, so that runAsNonRoot can check it, and in /etc/passwd, which ssh needs.
USER 1000:1000
# Where the embedded server keeps berth.db.
WORKDIR /data
ENTRYPOINT []
CMD ["berth", "--help"]
