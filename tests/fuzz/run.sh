#!/usr/bin/env bash
# Fuzzes each parser for SECONDS, starting from our own tests. It needs `cargo install --locked cargo-fuzz`.
# Usage, from the top of the checkout: run.sh SECONDS [TARGET...]
set -euo pipefail
seconds=$1
shift
work=$PWD/target/fuzz

seed() {
  local corpus=$work/corpus/$1
  mkdir -p "$corpus"
  case $1 in
    cuda) find tests/cases kernels -name '*.cu' -exec cp {} "$corpus" \; ;;
    ir) find crates -name '*.ll' -exec cp {} "$corpus" \; ;;
    ptx) cp ptx-golden/*.ptx "$corpus" ;;
    launch) sed -n 's|^// run: ||p' kernels/*.cu | split -l 1 - "$corpus/seed" ;;
    baseline) echo '{"format_version": 1, "kernels": [{"file": "a.cu", "kernel": "k", "arch": "sm_90", "registers": 8, "spill_bytes": 0}]}' >"$corpus/seed" ;;
  esac
}

[ $# -gt 0 ] || set -- cuda ir ptx launch baseline
for target in "$@"; do
  seed "$target"
  cargo fuzz run --fuzz-dir tests/fuzz --target-dir "$work" -s none "$target" "$work/corpus/$target" -- \
    -max_total_time="$seconds" -timeout=20 -max_len=8192 -artifact_prefix="$work/$target-"
done
