#!/bin/sh
# Installs the programs that lie beside this script into PREFIX (~/.local), under DESTDIR if that is set.
# Only `employee` goes on the path: other products have an `agent` too.
# Usage: install.sh [--uninstall]
set -eu
umask 022

fail() {
    echo "install.sh: $1" >&2
    exit 2
}

here=$(cd "$(dirname "$0")" && pwd)
private=lib/ai-employee
# What was installed, one path a line. A folder ends with a slash.
list=$private/installed.txt

# The installed copy of this script knows where it is.
[ ! -f "$here/installed.txt" ] || PREFIX=${PREFIX:-${here%/"$private"}}
prefix=${PREFIX:-$HOME/.local}
case $prefix in
    /*) ;;
    \~/*) prefix=$HOME/${prefix#*/} ;;
    *) prefix=$PWD/$prefix ;;
esac
root=${DESTDIR:-}$prefix

remove() {
    LC_ALL=C sort -r "$root/$list" | while IFS= read -r path; do
        case $path in
            */) rmdir "$root/$path" 2> /dev/null || : ;; # Something else has moved in.
            *) rm -f "$root/$path" ;;
        esac
    done
}

make_folder() {
    [ ! -d "$root/$1" ] || return 0
    make_folder "$(dirname "$1")"
    mkdir "$root/$1"
    echo "$1/" >> "$root/$list"
}

# put FILE FOLDER MODE
put() {
    make_folder "$2"
    echo "$2/${1##*/}" >> "$root/$list"
    install -m "$3" "$1" "$root/$2"
}

case $* in
    '') ;;
    --uninstall)
        [ -f "$root/$list" ] || fail "nothing is installed in $root. Set PREFIX to where it is."
        remove
        echo "Removed from $root. Your vault and settings stay."
        exit
        ;;
    *) fail "usage: [PREFIX=DIR] install.sh [--uninstall]" ;;
esac

[ "${OS:-}" != Windows_NT ] || fail "on Windows, add this folder to the end of your path instead."
[ -d "$here/share" ] || fail "run the install.sh of an unpacked release, or 'make install'."
link=../$private/employee
if [ -e "$root/bin/employee" ] || [ -L "$root/bin/employee" ]; then
    [ "$(readlink "$root/bin/employee")" = "$link" ] || fail "$root/bin/employee is another program. Move it, or set PREFIX."
fi
[ ! -f "$root/$list" ] || remove

new=$([ -d "$root/lib" ] || echo lib/)
mkdir -p "$root/$private" || fail "cannot write to $root. Set PREFIX to a folder of your own."
printf '%s\n' ${new:+"$new"} "$private/" "$list" > "$root/$list"
for file in "$here"/*; do
    [ -d "$file" ] || put "$file" "$private" 755
done
(cd "$here" && find share -type f) | while IFS= read -r file; do
    put "$here/$file" "${file%/*}" 644
done
make_folder bin
echo bin/employee >> "$root/$list"
ln -sf "$link" "$root/bin/employee"

echo "Installed $root/bin/employee."
case :$PATH: in
    *:"$prefix/bin":*) ;;
    *) echo "Add it to your path: export PATH=\"$prefix/bin:\$PATH\"" ;;
esac
