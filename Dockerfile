FROM --platform=$BUILDPLATFORM docker.io/library/golang:1.26 AS build
WORKDIR /src
COPY . .
ARG TARGETARCH
# ocb is built first, because it must run on the build's own platform.
RUN --mount=type=cache,target=/go/pkg/mod --mount=type=cache,target=/root/.cache/go-build \
    make /src/bin/tools/builder && GOARCH=$TARGETARCH make build && mkdir /state

FROM scratch
LABEL org.opencontainers.image.title=otelcol-vllm org.opencontainers.image.licenses=Apache-2.0
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
# For the receiver's `timezone` option.
COPY --from=build /usr/local/go/lib/time/zoneinfo.zip /
COPY --from=build --chown=10001:10001 /state /var/lib/otelcol-vllm
COPY --from=build /src/bin/otelcol-vllm /src/LICENSE /
COPY examples/local.yaml /etc/otelcol-vllm/config.yaml
ENV ZONEINFO=/zoneinfo.zip STATE_DIR=/var/lib/otelcol-vllm VLLM_LOG=/var/log/vllm/*.log* METRICS_HOST=0.0.0.0
USER 10001:10001
ENTRYPOINT ["/otelcol-vllm"]
CMD ["--config=/etc/otelcol-vllm/config.yaml"]
