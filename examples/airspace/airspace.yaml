# A radar station and its patrol in somebody else's federation, which uses the RPR FOM. Alone, the
# radar tracks the patrol. With traffic.yaml as the other federate, it tracks three intruders too:
#
#   orrery rti &
#   orrery run traffic.yaml --rti 127.0.0.1:15164 --speed 30 &
#   orrery run airspace.yaml --rti 127.0.0.1:15164 --speed 30 --out watch
#   orrery run airspace.yaml --replay watch          # the same digest, with no RTI
name: Airspace
until: 5 min

classes:
  Aircraft: ENTITY

places:
  Station: {latitude: 60 deg, longitude: 0 deg}

hla:
  objects:
    Aircraft:
      as: BaseEntity.PhysicalEntity.Platform.Aircraft
      attributes:
        side: {is: ForceIdentifier, values: {blue: Friendly, red: Opposing}}
      constants: {EntityType: 1.2.224.5.1.0.0, EntityIdentifier: "1:1"}
      defaults: {cross_section: 5 m^2}

entities:
  station:
    components:
      site: {type: platform, side: blue, height: 30 m}
      place: {type: motion, from: Station}
      radar: {type: radar, range: 150 km, sees: Aircraft}
      tracker: {type: tracker}
  patrol:
    components:
      airframe: {type: platform, class: Aircraft, side: blue}
      pilot:
        type: motion
        speed: 150 m/s
        route: [{place: Station, east: -40 km, altitude: 6 km, loiter: 20 km}]
