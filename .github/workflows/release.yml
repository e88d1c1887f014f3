name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read

jobs:
  dist:
    runs-on: ubuntu-latest
    # The Linux build runs on any glibc at least as new as this image's, which SteamOS has.
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: rustup target add x86_64-pc-windows-gnu && bash .ci/packages
      - run: cargo xtask dist
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: |
            target/dist/*.zip
            target/dist/branch/
          if-no-files-found: error

  publish:
    needs: dist
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/*.zip --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
      # The Mod Manager installs and updates this branch as owner/repo/release.
      - run: >-
          bash .github/push-release-branch "$PWD/dist/branch"
          "https://x-access-token:$GH_TOKEN@github.com/$GITHUB_REPOSITORY.git" "Release $GITHUB_REF_NAME"
        env:
          GH_TOKEN: ${{ github.token }}
