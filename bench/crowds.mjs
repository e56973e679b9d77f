// Scenarios of any size for pages.mjs. JSON is YAML.
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const named = (count, make) => Object.assign({}, ...times(count, make));

/** Lines of ten queues and ten machines, whose stations may stand on a floor. */
export function factory(stations, onFloor = false) {
  const step = (line, i) => {
    const at = (x) => onFloor && { position: [`${10 * i + x} m`, `${6 * line} m`] };
    const [queue, machine] = [`q${line}_${i}`, `m${line}_${i}`];
    const to = i < 9 ? `q${line}_${i + 1}` : "done";
    return {
      [queue]: { type: "queue", capacity: 10, to: machine, ...at(0) },
      [machine]: { type: "machine", time: { exponential: "45 s" }, to, ...at(5) },
    };
  };
  const lines = named(stations / 20, (line) => ({
    [`in${line}`]: { type: "source", every: "1 min", to: `q${line}_0` },
    ...named(10, (i) => step(line, i)),
  }));
  return { until: "10 h", components: { ...lines, done: { type: "sink" } } };
}

/** Each machine sends parts on to three others, all over the shop. */
export function jobShop(stations) {
  const count = stations / 2;
  const cells = named(count, (i) => {
    const ways = [1, 7 * i + 3, 19 * i + 11].map((step) => `q${(i + step) % count}`);
    const next = [...new Set(ways)].filter((way) => way !== `q${i}`);
    const to = { ...Object.fromEntries(next.map((way) => [way, 0.9 / next.length])), out: 0.1 };
    return {
      [`q${i}`]: { type: "queue", to: `m${i}` },
      [`m${i}`]: { type: "machine", time: "5 s", to },
    };
  });
  const ends = { in: { type: "source", every: "10 s", to: "q0" }, out: { type: "sink" } };
  return { until: "10 h", components: { ...cells, ...ends } };
}

/** Lags that follow a square wave. */
export function signals(count) {
  const lags = named(count, (i) => ({
    [`lag${i}`]: {
      type: "ode",
      states: { x: 0 },
      derivatives: { x: `${1 + i / count} * (r - x)` },
    },
  }));
  return { until: "10 min", components: { r: { type: "square", period: "4 s" }, ...lags } };
}

export function tasks(count) {
  const task = (i) => ({ [`t${i}`]: { period: `${count + i} ms`, execution: "1.2 ms" } });
  const cpu = { type: "cpu", policy: "edf", tasks: named(count, task) };
  return { until: "10 min", components: { cpu } };
}

/** Every tenth one moves. */
export function radios(count) {
  const side = Math.round(7.2 * Math.sqrt(count));
  const anywhere = { uniform: [0, `${side} m`] };
  const group = (members, path) => ({
    count: members,
    components: {
      radio: { type: "node", network: "air.net", x: anywhere, y: anywhere, path },
      talk: {
        type: "traffic",
        node: "radio",
        to: "nearest",
        every: { exponential: "1 s" },
        length: "40 B",
      },
    },
  });
  const air = {
    components: {
      net: { type: "wlan", power: "-8 dBm", pre_delay: "0.1 ms", post_delay: "0.1 ms" },
    },
  };
  const rover = group(0.1 * count, [{ at: "5 min", x: `${side / 2} m`, y: 0 }]);
  return { until: "5 min", entities: { air, mote: group(0.9 * count), rover } };
}

/** A hundred variants of a factory. */
export function study(stations) {
  const scenario = factory(stations);
  scenario.components.in0.every = "$every";
  return {
    ...scenario,
    until: "1 h",
    replications: 2,
    parameters: { every: "1 min" },
    sweep: { every: times(100, (i) => `${30.5 + i} s`) },
    require: ["done.count >= 400"],
  };
}
