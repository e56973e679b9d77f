# Sourced after support.sh: the network namespaces ${host}1 and ${host}2, joined by a virtual cable.
host=orrery$$-
ip netns add ${host}1 2>/dev/null || skip "network namespaces need root and iproute2"
remove_hosts() { for n in 1 2; do ip netns delete $host$n 2>/dev/null || :; done; }
clean_up() { remove_hosts; }
ip netns add ${host}2
ip link add cable netns ${host}1 type veth peer name cable netns ${host}2
for n in 1 2; do
    ip -n $host$n address add 10.77.0.$n/24 dev cable
    ip -n $host$n link set cable up
    ip -n $host$n link set lo up
done

for n in 1 2; do
    until ip -n $host$n link show cable | grep -q 'state UP'; do sleep 0.1; done
done
