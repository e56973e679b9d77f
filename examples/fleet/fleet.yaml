# Four ships on scripted voyages, and aircraft that fly at random over the whole globe: the
# demonstration of Parallel NSS. Everybody's radar subscribes to ENTITY.
#
#   orrery run fleet.yaml --until 25d        until the last ship is home
#   orrery run fleet.yaml --set aircraft=100000 --set range=16km --until 1h
name: Fleet
until: 6 h
parameters:
  aircraft: 100
  range: 500 km        # of each aircraft's radar
  scan: 2 s
proxy_delay: 100 ms

classes:
  MOVING_ENTITY: ENTITY
  Ship: MOVING_ENTITY
  Aircraft: MOVING_ENTITY

places:
  Honolulu:   {latitude: 21.31 deg, longitude: -157.87 deg}
  Tokyo:      {latitude: 35.62 deg, longitude: 139.78 deg}
  Singapore:  {latitude: 1.26 deg, longitude: 103.84 deg}
  Norfolk:    {latitude: 36.95 deg, longitude: -76.33 deg}
  Havana:     {latitude: 23.14 deg, longitude: -82.35 deg}
  Atlantic 1: {latitude: 32 deg, longitude: -60 deg}
  Atlantic 2: {latitude: 25 deg, longitude: -68 deg}

entities:
  ship0:
    components:
      hull: &hull {type: platform, class: Ship, side: blue, height: 30 m, cross_section: 5000 m^2}
      helm:
        type: motion
        from: Honolulu
        route:
          - {place: Tokyo, speed: 25 kn}
          - {place: Singapore, speed: 20 kn}
          - {place: Honolulu, speed: 28 kn}
      near:    &near {type: radar, range: 50 km, scan: 2 s}
      middle:  &middle {type: radar, range: 100 km, scan: 5 s}
      far:     &far {type: radar, range: 200 km, scan: 10 s}
      tracker: {type: tracker}
  ship1:
    components:
      hull: *hull
      helm:
        type: motion
        from: Honolulu
        start: 1 h
        route:
          - {place: Singapore, speed: 28 kn}
          - {place: Tokyo, speed: 22 kn}
          - {place: Honolulu, speed: 25 kn}
      middle:  *middle
      far:     *far
      tracker: {type: tracker}
  ship2:
    components:
      hull: *hull
      helm:
        type: motion
        from: Norfolk
        start: 30 min
        route:
          - {place: Atlantic 1, speed: 18 kn}
          - {place: Havana, speed: 22 kn}
          - {place: Atlantic 2, speed: 15 kn}
          - {place: Norfolk, speed: 20 kn}
      near:    *near
      middle:  *middle
      far:     *far
      tracker: {type: tracker}
  ship3:
    components:
      hull: *hull
      helm:
        type: motion
        from: Norfolk
        start: 2 h
        route:
          - {place: Atlantic 2, speed: 20 kn}
          - {place: Havana, speed: 16 kn}
          - {place: Atlantic 1, speed: 24 kn}
          - {place: Norfolk, speed: 18 kn}
      near:    *near
      far:     *far
      tracker: {type: tracker}
  aircraft:
    count: $aircraft
    components:
      airframe: {type: platform, class: Aircraft, side: red}
      pilot:
        type: motion
        speed: 340.3 m/s     # Mach 1
        wander: {altitude: {uniform: [6 km, 12 km]}, leg: {uniform: [500 km, 3000 km]}}
      radar:   {type: radar, range: $range, scan: $scan}
      tracker: {type: tracker}

schedule:
  - {at: 1 h, command: "aircraft[0].redirect", with: {place: Honolulu, loiter: 30 km}}
  - {at: 5 h, query: ship0.position}

require:
  - aircraft.pilot.speed ~ 340.3 m/s +- 0.01%
  - aircraft.radar.range_error ~ 30 m +- 2%
  - aircraft.radar.angle_error ~ 2 mrad +- 2%
  - aircraft.tracker.nees ~ 4.5 +- 1.5     # at most 6: the tracks are not overconfident
