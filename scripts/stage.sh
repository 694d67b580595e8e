#!/bin/sh
# Lays out the built programs in FOLDER, as the tarball holds them. Usage: stage.sh PROFILE FOLDER
set -eu
cd "$(dirname "$0")/.."
built=${CARGO_TARGET_DIR:-target}/$1
folder=$2
suffix=
[ "${OS:-}" != Windows_NT ] || suffix=.exe

"$built/write-share" "$folder/share"
for main in */src/main.rs; do
    [ "${main%%/*}" = fuzz ] || cp "$built/${main%%/*}$suffix" "$folder"
done
cp scripts/install.sh "$folder"
cp README.md LICENSE "$folder/share/doc/ai-employee"
