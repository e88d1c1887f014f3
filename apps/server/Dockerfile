# From the top of the source: docker build --file apps/server/Dockerfile --tag kh2coop-server .
FROM rust:1-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked -p kh2coop-server

FROM debian:bookworm-slim
RUN useradd --system realm && install --directory --owner realm --mode 700 /data
COPY --from=build /source/target/release/kh2coop-server /usr/local/bin/
USER realm
VOLUME /data
HEALTHCHECK CMD ["kh2coop-server", "--data-dir", "/data", "realm", "health"]
ENTRYPOINT ["kh2coop-server", "--data-dir", "/data"]
CMD ["realm"]
