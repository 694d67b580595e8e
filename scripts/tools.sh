#!/bin/sh
# Installs the programs that the real-server tests, the linters and the long runs need, into target/tools.
# Usage: tools.sh servers|linters|bench|torture|fuzz|training REQUIREMENTS
set -eu
cd "$(dirname "$0")/.."
tools=$PWD/target/tools

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# debian PROGRAM:PACKAGE...
debian() {
    missing=
    for pair in "$@"; do
        PATH=$PATH:/usr/sbin command -v "${pair%%:*}" > /dev/null || missing="$missing ${pair#*:}"
    done
    [ -n "$missing" ] || return 0
    as_root apt-get update -q
    # shellcheck disable=SC2086 # One word for each package.
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -q --no-install-recommends $missing
}

# conda PROGRAM PACKAGE
conda() {
    [ ! -x "$tools/$2/bin/$1" ] || return 0
    command -v micromamba > /dev/null || { echo "Install micromamba first: it fetches $2 from conda-forge." >&2; exit 2; }
    micromamba create -q -y -p "$tools/$2" -c conda-forge "$2"
}

python_tools() {
    [ -x "$tools/python/bin/pip" ] || python3 -m venv "$tools/python"
    "$tools/python/bin/pip" install -q --disable-pip-version-check -r scripts/requirements.txt
}

node_tools() {
    debian npm:npm
    (cd web-console && npm install --silent --no-package-lock --no-audit --no-fund)
}

case $1 in
    servers)
        debian dovecot:dovecot-imapd chromium:chromium dpkg-shlibdeps:dpkg-dev
        node_tools
        conda mailpit mailpit
        if [ ! -x "$tools/radicale/bin/radicale" ]; then
            python3 -m venv "$tools/radicale"
            "$tools/radicale/bin/pip" install -q --disable-pip-version-check radicale
        fi
        conda llama-server llama.cpp
        python_tools
        if [ ! -f "$tools/model.gguf" ]; then
            "$tools/python/bin/python" scripts/small_model.py "$tools/model.gguf"
        fi
        ;;
    linters)
        debian shellcheck:shellcheck
        conda actionlint actionlint
        conda cargo-deny cargo-deny
        conda cargo-machete cargo-machete
        node_tools
        python_tools
        ;;
    training)
        python3 -m venv "$tools/training"
        "$tools/training/bin/pip" install -q --disable-pip-version-check -r "$2"
        ;;
    bench)
        debian dovecot:dovecot-imapd faketime:faketime git:git strace:strace /usr/bin/time:time
        ;;
    torture)
        debian strace:strace faketime:faketime
        ;;
    fuzz)
        debian c++:g++
        [ -x "$tools/fuzz/bin/cargo-fuzz" ] || cargo install --locked --debug --root "$tools/fuzz" cargo-fuzz
        ;;
esac
