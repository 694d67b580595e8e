#!/usr/bin/env bash
# Packs the built programs as a tarball and, where there is dpkg, a .deb. Usage: dist.sh [PROFILE [FOLDER]]
set -euo pipefail
cd "$(dirname "$0")/.."
profile=${1:-release}
mkdir -p "${2:-dist}"
out=$(cd "${2:-dist}" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

id=$(cargo pkgid --locked employee)
version=${id##*[#@]}
system=$(uname -s)
[ "${OS:-}" != Windows_NT ] || system=Windows
name=ai-employee-$version-$system-$(uname -m)
# A debug build is large, and is only packed for a test.
if [ "$profile" = release ]; then level=9 deb=xz; else level=1 deb=none; fi
if command -v sha256sum >/dev/null; then sum=(sha256sum); else sum=(shasum -a 256); fi

finish() {
    (cd "$out" && "${sum[@]}" "$1" >"$1.sha256")
    echo "$out/$1"
}

scripts/stage.sh "$profile" "$work/$name"
cd "$work"
tar -cf - "$name" | gzip "-$level" >"$out/$name.tar.gz"
finish "$name.tar.gz"

if ! command -v dpkg-shlibdeps >/dev/null; then
    [ "$system" != Linux ] || echo "There is no .deb: that needs dpkg-dev." >&2
    exit 0
fi
umask 022
DESTDIR=$work/root PREFIX=/usr "$name/install.sh" >/dev/null
# dpkg does the removing, and Debian has its own names for these.
rm root/usr/lib/ai-employee/{install.sh,installed.txt}
mv root/usr/share/zsh/{site-functions,vendor-completions}
mv root/usr/share/doc/ai-employee/{LICENSE,copyright}
gzip -9n root/usr/share/man/man1/*

# dpkg-shlibdeps only works in what looks like a source package.
mkdir debian root/DEBIAN
touch debian/control
libraries=$(dpkg-shlibdeps -O root/usr/lib/ai-employee/*)
architecture=$(dpkg --print-architecture)
cat >root/DEBIAN/control <<CONTROL
Package: ai-employee
Version: ${version/-/\~}
Architecture: $architecture
Maintainer: The AI Employee authors
Installed-Size: $(du -sk root/usr | cut -f1)
Depends: ${libraries#*=}, ca-certificates
Recommends: git
Suggests: libnotify-bin, xdg-utils
Section: mail
Priority: optional
Description: local-first assistant for a small business
 Mail, chats and notes land in a Markdown vault. An agent plans and drafts,
 you approve, and it sends and keeps the evidence.
CONTROL
package=ai-employee_${version}_$architecture.deb
dpkg-deb --root-owner-group "-Z$deb" --build root "$out/$package" >/dev/null
finish "$package"
