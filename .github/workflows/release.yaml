# Publishes the release that a tag names. docs/development.md lists the variable and the secrets.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yaml

  publish:
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    env:
      REGISTRY: ${{ vars.REGISTRY }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "17"
      # The catalog's build runs opm, which needs emulation for arm64.
      - uses: docker/setup-qemu-action@v3
      - uses: docker/setup-buildx-action@v3
      - name: Build the archive, the chart, the bill of materials and the checksums
        run: hack/dist "$GITHUB_REF_NAME" "$REGISTRY"
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: target/dist
      # Jib and Helm read Docker's credentials too.
      - name: Log in
        env:
          USERNAME: ${{ secrets.REGISTRY_USERNAME }}
          PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
        run: docker login "${REGISTRY%%/*}" --username "$USERNAME" --password-stdin <<<"$PASSWORD"
      - name: Push the image
        run: >-
          mvn -B --no-transfer-progress -pl bundle -am package -DskipTests -Pimage -Dimage.goal=build
          "-Dimage.name=$REGISTRY/zonestack:${GITHUB_REF_NAME#v}" -Djib.from.platforms=linux/amd64,linux/arm64
      - name: Push the OLM bundle and its catalog
        run: |
          for part in bundle catalog; do
            docker buildx build --push --platform linux/amd64,linux/arm64 --provenance=false \
              -f "bundle/$part.Dockerfile" -t "$REGISTRY/zonestack-$part:${GITHUB_REF_NAME#v}" bundle
          done
      - name: Push the chart
        run: |
          eval "$(hack/tools)"
          helm push target/dist/zonestack-*.tgz "oci://$REGISTRY/charts"

  # This job alone may write to the repository, and it runs none of the repository's code.
  release:
    needs: publish
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: dist
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes ./*
