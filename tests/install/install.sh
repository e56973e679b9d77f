#!/bin/sh
# install.sh BUILD: installs it, moves the installation, and uses it there.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
if readelf -d "$1/orrery" | grep -E 'PATH.*(\[:|::|:\])'; then
    echo "the program looks for libraries in the working folder" >&2
    exit 1
fi
cmake --install "$1" --prefix "$folder/first" >/dev/null
mv "$folder/first" "$folder/moved"
cd "$folder"
"$here/use.sh" "$folder/moved"
