# Plant A turns, mills and heat-treats housings, in lots, and trucks them to its customer.
# Costs are those that the remedies can change; castings and tools are left out.
name: Plant A
start: 2027-01-04
until: 365 d
replications: 10

parameters:
  mills: 2
  night_staff: 0
  trucks: 1
  lot: 60
  customer: yard

components:
  plant: {type: plant, holding: 30 /yr}   # for each housing in progress

  shifts:
    type: calendar
    shifts:
      - {days: mon-fri, from: 06:00, to: 14:00}
      - {days: mon-fri, from: 14:00, to: 22:00}
      - {days: mon-fri, from: 22:00, to: 06:00, staff: $night_staff}
    breaks: [{from: 10:00, to: 10:30}, {from: 18:00, to: 18:30}]
    holidays: [2027-03-26, 2027-03-29, 2027-05-06, 2027-05-17, 2027-12-24, 2027-12-31]
    cost: 110 /h                          # the people of a shift

  routes:  {type: routes, steps: {file: routes.csv}, to: trucks}
  started: {type: jobs, list: {file: work-in-progress.csv}}
  release: {type: production, lead_time: 2 h}   # a lot for each order of the customer's stock

  castings: {type: queue, to: lathe}
  lathe:
    type: machine
    calendar: shifts
    time: {empirical: {file: lathe-times.csv, column: cycle time}}
    setup: 30 min
    cost: {fixed: 28000 /yr, busy: 9 /h}

  turned: {type: queue, to: mill}
  mill:
    type: machine
    count: $mills
    calendar: shifts
    setup: {triangular: [90 min, 2 h, 3 h]}
    failures: {after: {exponential: 60 h}, repair: {lognormal: [4 h, 4 h]}}
    scrap: 0.015
    cost: {fixed: 65000 /yr, busy: 14 /h}

  milled: {type: queue, to: oven}
  oven:
    type: oven
    size: 120
    least: 50
    longest_wait: 4 h
    time: {small: 5 h, medium: 6 h, large: 8 h}
    calendar: shifts                      # it is loaded on shift, and runs on unattended
    cost: {fixed: 24000 /yr, each: 85}

  dock: {type: queue, to: trucks}
  trucks:
    type: fleet
    count: $trucks
    size: 180
    least: 100
    longest_wait: 8 h
    calendar: shifts                      # a trip begins on shift
    load: 30 min
    drive: {triangular: [3 h, 3.5 h, 5 h]}
    unload: 30 min
    distance: 240 km
    cost: {fixed: 42000 /yr, each: 290}
    to: $customer

# These stand in for plant B when this file runs by itself.
alone:
  calls: {type: source, every: $lot * 24 min, lot: $lot, mix: {small: 50, medium: 35, large: 15}}
  yard:  {type: sink}
