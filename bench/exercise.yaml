# Aircraft that wander over the globe and appear in an exercise, and a radar that watches the place
# where the entities of `bench_dis send` are.
until: 30 s
parameters:
  aircraft: 1
dis:
  application: 100
  applications: 16
  platforms: {default: "1:2"}
entities:
  aircraft:
    count: $aircraft
    components:
      pilot: {type: motion, speed: 250 m/s, wander: {altitude: 9 km, leg: {uniform: [1 km, 30 km]}}}
  tower:
    components:
      site: {type: motion, from: {latitude: 36.6 deg, longitude: -121.9 deg, altitude: 1 km}}
      radar: {type: radar, range: 100 km, scan: 1 s, horizon: false}
