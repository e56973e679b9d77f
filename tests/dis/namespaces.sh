#!/bin/sh
# Broadcast, multicast and the default addresses, between two network namespaces on a cable.
. "$(dirname "$0")/../cluster/support.sh"
. "$cluster/cable.sh"

listeners=
clean_up() {
    for process in $listeners; do kill "$process" 2>/dev/null || :; done
    remove_hosts
}

# The second is too large for the cable, and so travels in fragments.
printf '{"type": "fire"}\n{"type": "signal", "data": "%08000d"}\n' 7 | "$orrery" dis encode >pdus

# listen HOST NAME OPTION...
listen() {
    on=$1 name=$2
    shift 2
    : >"$name.err"
    ip netns exec "$host$on" "$orrery" dis listen --count 2 --duration 60s "$@" >"$name" 2>"$name.err" &
    listeners="$listeners $!"
    until [ -s "$name.err" ]; do sleep 0.02; done
    grep -q Listening "$name.err" || fail "$(cat "$name.err")"
}

send() { ip netns exec ${host}1 "$orrery" dis replay pdus --keep-timestamps "$@" 2>sent; }

# heard ADDRESS NAME...
heard() {
    address=$1
    shift
    wait
    listeners=
    for name in "$@"; do
        "$orrery" dis encode "$name" | cmp -s - pdus || fail "$name missed what went to $address"
        [ "$(grep -cF "\"to\":\"$address\"" "$name")" = 2 ] || fail "$name: $(cut -c-200 "$name")"
    done
}

listen 1 default
send
heard 127.0.0.1:3000 default
grep -q 127.0.0.1:3000 default.err || fail "the default is $(cat default.err)"

listen 2 one 0.0.0.0
listen 2 other 10.77.0.255
listen 1 own 0.0.0.0
send --to 10.77.0.255
heard 10.77.0.255:3000 one other own

# A listener hears only its own group, and one that has joined none hears none.
listen 2 one 239.1.2.3 --interface cable
listen 2 other 239.1.2.3 --interface cable
listen 2 apart 239.1.2.4 --interface cable
listen 2 plain 0.0.0.0
send --to 239.1.2.3 --interface cable
send --to 239.1.2.4 --interface cable
send --to 10.77.0.2
heard 239.1.2.3:3000 one other
heard 239.1.2.4:3000 apart
heard 10.77.0.2:3000 plain

! send --to 239.1.2.3 || fail "multicast left without a route"
grep -q 'name the interface' sent || fail "$(cat sent)"

if ip -n ${host}1 address add fd77::1/64 dev cable nodad 2>/dev/null; then
    ip -n ${host}2 address add fd77::2/64 dev cable nodad
    listen 2 one '[ff15::77]:3001' --interface cable
    send --to '[ff15::77]:3001' --interface cable
    heard '[ff15::77]:3001' one
else
    echo "skipped IPv6, which this system has not"
fi
