#!/bin/sh
# A rank that is killed ends the others, and leaves no results.
. "$(dirname "$0")/support.sh"

set -- run "$phold" --until 1000000s --workers 1 --out out
for sync in buckets time-warp; do
    rm -f 0.id 1.id
    timeout -k 2 20 mpiexec -n 2 sh -c 'echo $$ >$PMI_RANK.id; exec "$@"' - "$orrery" "$@" --sync $sync \
        >output 2>&1 &
    launcher=$!
    until [ -s 0.id ] && [ -s 1.id ]; do sleep 0.1; done
    sleep 1
    kill -KILL "$(cat 1.id)"
    status=0
    wait $launcher || status=$?
    [ $status -ne 0 ] || fail "$sync reports success"
    [ $status -ne 124 ] || fail "$sync hangs"
    for _ in 1 2 3 4 5 6 7 8 9 10; do
        ps -o state= -p "$(cat 0.id)" | grep -q '[^Z ]' || break
        sleep 0.2
    done
    ! ps -o state= -p "$(cat 0.id)" | grep -q '[^Z ]' || fail "rank 0 outlives rank 1"
    [ "$(grep -c 'BAD TERMINATION' output)" -eq 1 ] || fail "not one message: $(cat output)"
    [ ! -e out ] || fail "$sync leaves results"
done
