#!/bin/sh
# install.sh BUILD: installs it, moves the installation, and uses it there.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cmake --install "$1" --prefix "$folder/first" >/dev/null
mv "$folder/first" "$folder/moved"
cd "$folder"
"$here/use.sh" "$folder/moved"
