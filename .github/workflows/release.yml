# A tag such as v1.2.3 makes a release. CONTRIBUTING.md has the steps before it.
name: release

on:
  push:
    tags: ["v[0-9]*"]

permissions: {}

jobs:
  test:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - uses: actions/setup-go@v6
        with: {go-version: "1.26", check-latest: true}
      - name: Check that the tag, the changelog and the generated files agree
        run: make release-notes TAG="$GITHUB_REF_NAME" check-generated
      - run: make test

  publish:
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
      packages: write
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - uses: actions/setup-go@v6
        with: {go-version: "1.26", check-latest: true}
      - uses: azure/setup-helm@v4
        with: {version: v4.2.0}
      - uses: docker/setup-buildx-action@v3
      - name: Name the image and the chart's registry, in lower case
        run: |
          echo "IMAGE=ghcr.io/${GITHUB_REPOSITORY,,}" >>"$GITHUB_ENV"
          echo "CHARTS=oci://ghcr.io/${GITHUB_REPOSITORY_OWNER,,}/charts" >>"$GITHUB_ENV"
      - name: Build the archives and the chart
        run: |
          make dist
          make chart IMAGE="$IMAGE" HELM="$(command -v helm)"
          make --silent release-notes TAG="$GITHUB_REF_NAME" >"$RUNNER_TEMP/notes.md"
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - name: Build and push the image
        run: make image IMAGE="$IMAGE" IMAGE_FLAGS="--platform linux/amd64,linux/arm64 --push"
      - name: Push the chart
        run: helm push dist/otelcol-vllm-*.tgz "$CHARTS"
      - name: Publish the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --notes-file "$RUNNER_TEMP/notes.md"
