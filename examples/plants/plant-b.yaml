# Plant B assembles pumps to order, from housings and bought parts that it keeps in stock.
name: Plant B
start: 2027-01-04
until: 365 d
replications: 10

parameters:
  demand: 1
  lot: 60
  cover: 4
  maker: housing_supplier

components:
  days:
    type: calendar
    shifts: {days: mon-fri, from: 07:00, to: 15:00}
    holidays: [2027-03-26, 2027-03-29, 2027-05-06, 2027-05-17, 2027-12-24, 2027-12-31]

  orders:
    type: orders
    list: {file: orders.csv}              # what is already booked
    every: {exponential: 40 min}          # and what comes in, during working hours
    calendar: days
    mix: {pump_s: 50, pump_m: 35, pump_l: 15}
    quantity: {choice: {2: 3, 5: 4, 10: 2, 20: 1}}
    due: 3 d
    factor: $demand
    to: backlog

  backlog: {type: queue, order: edd, to: assembly}
  assembly:
    type: assembler
    count: 3
    to_order: true
    makes:
      pump_s: {small: 1, motor: 1, seal: 2}
      pump_m: {medium: 1, motor: 1, seal: 2}
      pump_l: {large: 1, motor: 1, seal: 4}
    from: [housings, parts]
    time: {triangular: [7 min, 9 min, 14 min]}
    calendar: days
    cost: {on_duty: 36 /h}
    to: shipped
  shipped: {type: sink}

  housings:
    type: stock
    items: {file: opening-stock.csv}
    reorder_at: {small: 40 * $cover, medium: 28 * $cover, large: 12 * $cover}
    quantity: $lot
    supplier: $maker

  parts:
    type: stock
    opening: {motor: 1100, seal: 3000}
    review: 1 wk
    up_to: {motor: 1400, seal: 3400}
    holding_cost: {motor: 20 /yr, seal: 0.5 /yr}
    ordering_cost: 60
    supplier: vendor
  vendor: {type: supplier, lead_time: {uniform: [5 d, 9 d]}, calendar: days}

# This stands in for plant A when this file runs by itself.
alone:
  housing_supplier: {type: supplier, lead_time: {uniform: [2 d, 4 d]}, calendar: days}

require:
  - orders.on_time >= 95%
