# The orchestrator and the web console on a server: see docs/server.md.
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN make install DESTDIR=/staged PREFIX=/usr

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates git tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 1000 --user-group --home-dir /data --create-home employee
COPY --from=build /staged/usr /usr
COPY scripts/server.sh /usr/bin/employee-server
VOLUME /data
EXPOSE 8000
# There is no USER: the entry hands the disk to user 1000, and then becomes that user.
ENTRYPOINT ["tini", "--", "employee-server"]
CMD ["orchestrator"]
