# The other federate of airspace.yaml. Any program that publishes RPR aircraft can take its place.
name: Traffic
federation: {name: Airspace}
until: 5 min

classes:
  Jet: ENTITY

places:
  Station: {latitude: 60 deg, longitude: 0 deg}

hla:
  objects:
    Jet:
      share: publish
      as: Aircraft
      constants: {ForceIdentifier: Opposing, EntityIdentifier: "1:2"}

entities:
  intruder:
    count: 3
    components:
      airframe: {type: platform, class: Jet}
      pilot:
        type: motion
        speed: 250 m/s
        wander: {around: Station, within: 80 km, altitude: {uniform: [5 km, 9 km]}}
        from: {place: Station, east: 70 km, altitude: 7 km}
