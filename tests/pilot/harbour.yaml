# A ship that stays at sea unless it is told otherwise, and a plant whose arrivals are random.
until: 10 h
replications: 5
parameters: {orders: [], pace: 1 min, sampling: 10 h}
record: {signals: [plant.done.count], every: $sampling}
classes: {Ship: ENTITY}
places:
  Station: {latitude: 60 deg, longitude: 0 deg}
  Harbour: {latitude: 60.15 deg, longitude: -1.14 deg}
entities:
  ship:
    count: 2
    components:
      hull: {type: platform, class: Ship}
      helm: {type: motion, from: Station, speed: 15 kn, route: [{place: Station, north: 400 km}]}
  plant:
    components:
      door: {type: source, every: {exponential: $pace}, to: done}
      done: {type: sink}
schedule: $orders
