# A tank and a helicopter on a range, laid out in metres from its centre, and an aircraft that bombs
# the tank. All of them, and the bomb, appear in a DIS exercise. It runs in real time:
#
#   orrery dis listen                                        # watch it, in another terminal
#   orrery run exercise.yaml
#   orrery run exercise.yaml --set dis.address=239.1.2.3     # join others on a multicast group
#   orrery run exercise.yaml --offline --dis-out range.pcap  # at full speed, into a capture
name: Exercise
until: 2 min

dis:
  version: 7
  exercise: 1
  site: 1
  application: 42
  address: 127.0.0.1:3000
  platforms:
    tank:       {type: "1:1:222:1:2:1", marking: T72-1, force: opposing, turret: true}
    helicopter: {type: "1:2:225:20:1:1", marking: APACHE-1, force: friendly}
    aircraft:   {type: "1:2:225:1:3:3", marking: VIPER-1, force: friendly}
    bomb:       {type: "2:9:225:2:73", marking: BOMB}
  outside:                      # what others' entities are to the radars here
    - {type: "1:1", class: Vehicle, height: 3 m}
    - {type: "1:2", class: Aircraft, cross_section: 5 m^2}

classes:
  Vehicle: ENTITY
  Aircraft: ENTITY
  Bomb: ENTITY

places:
  Range: {latitude: 35.3 deg, longitude: -116.6 deg, altitude: 800 m}

entities:
  tank:
    components:
      hull: {type: platform, class: Vehicle, side: red, height: 3 m, wreck: 10 min}
      driver:
        type: motion
        speed: 8 m/s
        repeat: true
        route:
          - Range
          - {place: Range, east: 800 m}
          - {place: Range, east: 800 m, north: 400 m, wait: 20 s}

  helicopter:
    components:
      airframe: {type: platform, class: Aircraft, side: blue, height: 4 m}
      pilot:
        type: motion
        from: {place: Range, east: -1500 m, north: -1500 m}
        speed: 50 m/s
        route:
          - {place: Range, east: -1500 m, north: -1500 m, altitude: 860 m, speed: 6 m/s}
          - {place: Range, east: -200 m, north: -900 m, altitude: 1000 m, loiter: -400 m}
      radar: {type: radar, range: 8 km, scan: 2 s, sees: Vehicle}
      tracker: {type: tracker}

  aircraft:
    components:
      airframe: {type: platform, class: Aircraft, side: blue, cross_section: 3 m^2}
      pilot:
        type: motion
        from: {place: Range, east: -14 km, altitude: 3 km}
        speed: 200 m/s
        route:
          - {place: Range, east: 2 km, altitude: 3 km, loiter: 3 km}
      radar: {type: radar, range: 20 km, scan: 1 s, sees: Vehicle, errors: {range: 5 m}}
      tracker: {type: tracker}
      pylon: {type: weapon, fires: bomb.fall, rounds: 2, range: 10 km}
      crew: {type: commander, rules: [{sees: hostile, do: fire}]}

  bomb:
    template: true
    components:
      body: {type: platform, class: Bomb, cross_section: 0.1 m^2, height: 0}
      fall: {type: munition, falls: true, steering: 3 m/s^2, seeker: 3 km, seeks: Vehicle,
             radius: 30 m}

require:
  - tank.hull.destroyed ~ 1 +- 0
