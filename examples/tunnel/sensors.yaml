# The tunnel without robots: once node 4 fails, no reading gets through.
name: Tunnel without robots
until: 2 min

entities:
  tunnel:
    components:
      # A radio reaches 2.5 m, which is just enough for the next node on the opposite wall.
      radio:
        {type: wlan, timing: bare, rate: 250 kbit/s, min_frame: 248 bit, power: -29 dBm,
         threshold: -48 dBm, exponent: 3.5, ack_timeout: 0.864 ms, retries: 3,
         pre_delay: 0.1 ms, post_delay: 0.1 ms}
      ultrasound:
        {type: ultrasound, reach: 2.6 m, speed: 344 m/s, pre_delay: 0.1 ms, post_delay: 0.1 ms}

include:
  sensor:
    file: sensor.yaml
    repeat: 6
    parameters:
      place: $index
      radio: tunnel.radio
      ultrasound: tunnel.ultrasound
      readings: 0
    last: {readings: unlimited, gateway: sensor_1.router}

schedule:
  - {at: 10 s, command: sensor_4.radio.switch_off}
