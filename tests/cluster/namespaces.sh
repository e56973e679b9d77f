#!/bin/sh
# Two ranks in two network namespaces, joined by a virtual cable, give the sequential digest.
. "$(dirname "$0")/support.sh"
. "$cluster/cable.sh"

# The ranks share a machine, so MPICH has to be told not to share memory.
export MPIR_CVAR_NOLOCAL=1 UCX_TLS=tcp,self UCX_NET_DEVICES=cable
bytes_sent() { ip netns exec ${host}1 cat /sys/class/net/cable/statistics/tx_bytes; }

set -- run "$phold" --json --until 20s --workers 1
expected=$("$orrery" "$@" --sync sequential | digest)
[ -n "$expected" ] || fail "no sequential digest"
for sync in auto buckets breathing-buckets time-warp breathing-warp; do
    before=$(bytes_sent)
    found=$(timeout -k 2 20 mpiexec -n 1 ip netns exec ${host}1 "$orrery" "$@" --sync $sync \
        : -n 1 ip netns exec ${host}2 "$orrery" "$@" --sync $sync | digest)
    [ "$found" = "$expected" ] || fail "$sync gives '$found', not $expected"
    # About 18,000 events of 64 bytes go each way.
    [ $(($(bytes_sent) - before)) -gt 1000000 ] || fail "$sync did not use the cable"
done
