# Sourced by the tests of this folder, whose first argument is the build folder.
set -eu
build=$1
orrery=$build/orrery
cluster=$(cd "$(dirname "$0")/../cluster" && pwd)
phold=$(cd "$(dirname "$0")/../.." && pwd)/examples/phold/phold.yaml
folder=$(mktemp -d)
clean_up() { :; }
trap 'clean_up; rm -rf "$folder"' EXIT
cd "$folder"

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

skip() {
    echo "skipped: $*"
    exit 77
}

digest() { sed -n 's/.*"digest": *"\([0-9a-f]*\)".*/\1/p' | head -n 1; }
