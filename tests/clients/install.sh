#!/usr/bin/env bash
# Installs the committed warpcc in three ways, into FOLDER/archives, FOLDER/git and FOLDER/wheel.
# Usage, from the top of the checkout: install.sh dev|release FOLDER
set -euo pipefail
profile=$1
mkdir -p "$2"
folder=$(cd "$2" && pwd)
checkout=$PWD
# The three builds share their dependencies.
export CARGO_TARGET_DIR=$checkout/target/install

# The archives name one another by version, so each is patched in where the registry would supply it.
rm -f "$CARGO_TARGET_DIR"/package/*.crate
cargo package --workspace --no-verify --allow-dirty --exclude-lockfile
mkdir -p "$folder/unpacked"
patches=()
for archive in "$CARGO_TARGET_DIR"/package/*.crate; do
  tar -xzmf "$archive" -C "$folder/unpacked"
  crate=$(basename "$archive" .crate)
  patches+=(--config "patch.crates-io.${crate%-*}.path='$folder/unpacked/$crate'")
done
cd "$folder"
cp "$checkout/Cargo.lock" unpacked/warpcc-[0-9]*/
cargo install "${patches[@]}" --profile "$profile" --root archives --path unpacked/warpcc-[0-9]*

cargo install --locked --profile "$profile" --root git --git "file://$checkout" --rev "$(git -C "$checkout" rev-parse HEAD)" warpcc

(cd "$checkout/python" && maturin build --profile "$profile" --out "$folder/wheels")
python3 -m venv wheel
wheel/bin/pip install --quiet wheels/*.whl
