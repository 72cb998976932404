name: Release tools
description: Installs Rust, dist, maturin and wheel, and writes this repository into Cargo.toml

runs:
  using: composite
  steps:
    - shell: bash
      run: |
        # The manylinux image has no Rust.
        if ! command -v rustup; then
          curl --proto '=https' -LsSf https://sh.rustup.rs | sh -s -- -y --profile minimal
          export PATH=$HOME/.cargo/bin:$PATH
          echo "$HOME/.cargo/bin" >> "$GITHUB_PATH"
        fi
        rustup update stable --no-self-update
        rustup default stable

        tools=$RUNNER_TEMP/release-tools
        echo "$tools" >> "$GITHUB_PATH"
        version=$(sed -n 's/^cargo-dist-version = "\(.*\)"/\1/p' dist-workspace.toml)
        curl --proto '=https' -LsSf "https://github.com/axodotdev/cargo-dist/releases/download/v$version/cargo-dist-installer.sh" |
          CARGO_DIST_UNMANAGED_INSTALL=$tools sh
        PIPX_BIN_DIR=$tools pipx install 'maturin~=1.17' wheel

        scripts/release/set-repository.sh
