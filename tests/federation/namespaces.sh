#!/bin/sh
# The two plants in two network namespaces, with 2 ms of delay each way between them, give the
# digest and the metrics of one process. When the cable is cut, each names what it has lost.
. "$(dirname "$0")/../cluster/support.sh"
command -v wirefilter >/dev/null && command -v vde_switch >/dev/null && [ -c /dev/net/tun ] ||
    skip "the delay needs vde-switch, vde-wirefilter and tap devices"
. "$cluster/cable.sh"
plants=$cluster/../../examples/plants/federated.yaml

started=
clean_up() {
    for process in $started; do kill "$process" 2>/dev/null || :; done
    remove_hosts
}

# in_background HOST NAME COMMAND...
in_background() {
    on=$1 name=$2
    shift 2
    ip netns exec "$host$on" "$@" <&3 >"$name" 2>"$name.err" &
    started="$started $!"
}

await() {
    for _ in $(seq 3000); do
        if "$@" >/dev/null 2>&1; then return; fi
        sleep 0.02
    done
    fail "never true: $*"
}

# wirefilter ends with its input, so that is a pipe that stays open.
mkfifo input
exec 3<>input

# The second host's address moves behind a hub and the filter, since netem may be missing.
second() { ip -n ${host}2 "$@"; }
second address flush dev cable
second link add bridge type bridge
for tap in near far; do second tuntap add dev $tap mode tap; done
for link in cable near; do second link set $link master bridge; done
for link in bridge near far; do second link set $link up; done
second address add 10.77.0.2/24 dev far
in_background 2 hub vde_switch --hub --tap near --sock "$folder/wire"
await test -S wire/ctl
in_background 2 filter wirefilter -v "$folder/wire:tap://far" -d "${DELAY_MS:-2}"

echo 'a secret' >password
rti="--rti 10.77.0.1:15164 --password-file password"
in_background 1 rti "$orrery" rti --listen 10.77.0.1:15164 --password-file password
await ip netns exec ${host}2 "$orrery" federation list $rti

# site HOST NAME OPTION...
site() {
    on=$1 plant=$2
    shift 2
    in_background "$on" "$plant" "$orrery" run "$plants" $rti --federate "$plant" --json "$@"
}

steady() { sed 's/"workers": [0-9]*//; s/"run_seconds": [^,]*//' "$1"; }

set -- --until "${UNTIL:-15d}" --replications 1
"$orrery" run "$plants" --json "$@" >alone || [ $? = 1 ]
[ -n "$(digest <alone)" ] || fail "no digest of one process"
site 1 plant_a "$@"
first=$!
site 2 plant_b "$@"
wait $! || [ $? = 1 ] || fail "$(cat plant_b.err)"
wait $first || [ $? = 1 ] || fail "$(cat plant_a.err)"
for plant in plant_a plant_b; do
    [ "$(steady $plant)" = "$(steady alone)" ] || fail "$plant gives another result: $(cat $plant.err)"
done
sed -n 's/.*"run_seconds": \([^,]*\).*/three runs took \1 s/p' plant_b

set -- --speed 100000 --patience 4s
site 1 plant_a "$@"
first=$!
site 2 plant_b "$@"
is_under_way() { ip netns exec ${host}1 "$orrery" federation status $rti | grep 'running at [1-9]'; }
await is_under_way
second link set cable nomaster
if wait $! || wait $first; then fail "a site has not noticed the cut"; fi
grep -q "the federate 'plant_b' is lost" plant_a.err || fail "$(cat plant_a.err)"
grep -q "the RTI at 10.77.0.1:15164 is lost" plant_b.err || fail "$(cat plant_b.err)"
for plant in plant_a plant_b; do
    grep -q '"partial": true' $plant || fail "$plant has kept no partial result"
done
