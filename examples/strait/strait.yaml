# Two sides. Red jets come in low to strike a blue frigate. A patrol aircraft sees them long before
# they rise over the frigate's horizon, and reports them over a datalink, so the frigate can shoot
# first. The variant shows what becomes of it without those reports.
name: Strait
until: 30 min
replications: 20
parameters:
  jets: 2            # from each airfield
  silent: false      # whether the patrol aircraft keeps its tracks to itself

classes:
  Ship: ENTITY
  Aircraft: ENTITY
  Missile: ENTITY

places:
  Station: {latitude: 60 deg, longitude: 0 deg}
  Harbour: {latitude: 60.15 deg, longitude: -1.14 deg}
  North field: {latitude: 61.6 deg, longitude: 5 deg}
  South field: {latitude: 58.9 deg, longitude: 5.6 deg}

entities:
  frigate:
    components:
      hull: {type: platform, class: Ship, side: blue, height: 25 m, cross_section: 3000 m^2,
             endurance: 3, wreck: 10 min}
      helm: {type: motion, from: Station, speed: 15 kn, route: [{place: Station, north: 40 km}]}
      radar:
        type: radar
        range: 150 km
        scan: 4 s
        sees: Aircraft
        equation: {power: 150 kW, gain_db: 35, frequency: 3 GHz, pulses: 20}
        clutter: {returns: 2, reflectivity_db: -35, improvement_db: 30}
      tracker: {type: tracker}
      link: {type: datalink}
      launcher: {type: weapon, fires: interceptor.flight, rounds: 12, range: 120 km, reload: 4 s,
                 uplink: true}
      captain:
        type: commander
        rules:
          - {sees: hostile, do: fire}
          - {damage: moderate, do: go, to: Harbour}

  patrol:
    components:
      airframe: {type: platform, class: Aircraft, side: blue, cross_section: 50 m^2}
      pilot:
        type: motion
        speed: 150 m/s
        route: [{place: Station, east: -60 km, altitude: 9 km, loiter: 25 km}]
      radar:
        type: radar
        range: 350 km
        scan: 10 s
        sees: Aircraft
        equation: {power: 500 kW, gain_db: 36, frequency: 3 GHz, pulses: 50}
      tracker: {type: tracker}
      link: {type: datalink, to: frigate.link, every: 10 s, delay: {uniform: [1 s, 3 s]},
             range: 400 km, horizon: true, silent: $silent}

  north:
    count: $jets
    components: &jet
      airframe: {type: platform, class: Aircraft, side: red, cross_section: 3 m^2}
      pilot: &pilot
        type: motion
        from: {place: North field, altitude: 60 m}
        start: {uniform: [0, 3 min]}
        speed: 280 m/s
        route: [{place: Station, north: 8 km}, North field]
      radar: {type: radar, range: 80 km, scan: 2 s, sees: Ship}
      tracker: {type: tracker}
      pylon: {type: weapon, fires: skimmer.flight, rounds: 1, range: 60 km}
      leader:
        type: commander
        rules:
          - {sees: hostile, do: fire}
          - {out_of: pylon, do: go, to: North field}

  south:
    count: $jets
    components:
      <<: *jet
      pilot:
        <<: *pilot
        from: {place: South field, altitude: 60 m}
        route: [{place: Station, north: 8 km}, North field]

  interceptor:
    template: true
    components:
      body: {type: platform, class: Missile, cross_section: 0.1 m^2, height: 0}
      flight: {type: munition, speed: 1000 m/s, reach: 150 km, seeker: 15 km, seeks: Aircraft,
               probability: 0.7}

  skimmer:
    template: true
    components:
      body: {type: platform, class: Missile, cross_section: 0.1 m^2, height: 0}
      flight: {type: munition, speed: 300 m/s, reach: 80 km, seeker: 10 km, seeks: Ship,
               probability: 0.8}

schedule:
  - {at: 15 min, query: frigate.picture}
  - {at: 30 min, query: frigate.status}

variants:
  no reports: {silent: true}

require:
  - frigate.hull.hits <= 1
  - north.airframe.destroyed >= 1.5
  - south.airframe.destroyed >= 1.5
