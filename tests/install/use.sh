#!/bin/sh
# use.sh PREFIX: uses an installed Orrery as a stranger would, in the current folder.
set -eu
prefix=$1
examples=$prefix/share/doc/orrery/examples
export PATH="$prefix/bin:$PATH" XDG_CACHE_HOME="$PWD/cache"
fail() { printf '%s\n' "$*" >&2 && exit 1; }

orrery new shop >/dev/null
orrery run shop/shop.yaml --out report >/dev/null
grep -q '</html>' report/report.html || fail "the report is not whole"
orrery new bank --from bank-processes >/dev/null
orrery run bank/bank.yaml --json | grep -q '"verdict": "holds"' || fail "a model in C does not run"

gzip -dc "$prefix/share/man/man1/orrery.1.gz" >manual
for words in 'orrery run FILE' 'orrery dis replay FILE' '\fB\-\-workers\fI N'; do
    grep -qF "$words" manual || fail "the man page lacks $words"
done

completes() {
    found=$(bash -c '. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _orrery; echo "${COMPREPLY[*]}"' \
        "$prefix/share/bash-completion/completions/orrery" orrery $1)
    [ "$found" = "$2" ] || fail "'$1' is completed to '$found'"
}
completes 'ru' run
completes 'dis dec' decode
completes 'run shop.yaml --wor' --workers
completes 'run shop.yaml --sync breathing-w' breathing-warp
completes 'new shop --from plan' plants
completes 'components conv' conveyor

# Each of these needs one library. The last two say what is wrong with their address, and end.
libraries=$(dirname "$(find "$prefix/lib" -name liborrery.so)")
check_programs() {
    "$1/embed" >/dev/null
    "$1/tank" :nowhere 2>&1 | grep -q nowhere || fail "the DIS program does not run"
    "$1/chat" Ann :nowhere 2>&1 | grep -q nowhere || fail "the HLA program does not run"
}
for program in embed/embed:orrery dis/tank:orrery-dis chat/chat:orrery-hla; do
    source=${program%:*}
    cc "$examples/$source.c" -o "${source#*/}" -Wl,-rpath,"$libraries" \
        $(PKG_CONFIG_PATH="$libraries/pkgconfig" pkg-config --cflags --libs "${program#*:}")
done
check_programs .

if command -v c++ >/dev/null; then
    c++ -Wall -Werror $(printf -- '-include %s ' "$prefix"/include/orrery/*.h) "$(dirname "$0")/host.cpp" \
        -o host -Wl,-rpath,"$libraries" \
        $(PKG_CONFIG_PATH="$libraries/pkgconfig" pkg-config --cflags --libs orrery)
    [ "$(./host)" = 60 ] || fail "a program in C++ does not run a scenario"
fi

cmake -S "$(dirname "$0")/consumer" -B found -G Ninja -DCMAKE_PREFIX_PATH="$prefix" \
    -DEXAMPLES="$examples" >/dev/null
cmake --build found >/dev/null
check_programs found
