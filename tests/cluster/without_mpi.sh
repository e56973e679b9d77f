#!/bin/sh
# Without the MPI plug-in Orrery runs as ever, and refuses to be started as several ranks.
. "$(dirname "$0")/support.sh"

cp "$build/orrery" "$build"/liborrery.so* .
export LD_LIBRARY_PATH="$folder"
! ldd orrery liborrery.so | grep -qi 'libmpi' || fail "Orrery is linked to MPI"
set -- run "$phold" --json --until 2s
[ -n "$(./orrery "$@" | digest)" ] || fail "it does not run alone"

status=0
mpiexec -n 3 ./orrery "$@" >output 2>errors || status=$?
[ $status -eq 2 ] || fail "the status is $status, not 2"
[ ! -s output ] || fail "it ran: $(cat output)"
grep -q 'has no MPI' errors || fail "no message: $(cat errors)"
