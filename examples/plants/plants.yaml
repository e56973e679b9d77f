# Plant A machines three pump housings on two shifts and heat-treats them. Trucks take them to
# plant B, which assembles pumps to order. Demand rises by 20%. What is the cheapest way to keep
# 95% of the orders on time?
#
#   orrery run plants.yaml                  the base case, which does nothing, and five remedies
#   orrery run plants.yaml --set demand=1   the same at today's demand
#   orrery run plant-a.yaml                 one plant alone
#
# The company and its figures are invented.
name: Two plants, 20% more demand
start: 2027-01-04
until: 365 d
replications: 30

parameters:
  demand: 1.2      # times today's
  mills: 2
  night_staff: 0   # machines of each kind that run at night
  trucks: 1
  lot: 60          # housings that B orders, and A makes, at a time
  cover: 4         # B reorders when it has this many days of today's demand left or on order

# The requirement, 95% on time, comes along with plant B's file.
include:
  plant_a: {file: plant-a.yaml, parameters: {customer: plant_b.housings}}
  plant_b: {file: plant-b.yaml, parameters: {maker: plant_a.release}}

variants:
  third mill:   {mills: 3}
  night shift:  {night_staff: 2}
  second truck: {trucks: 2}
  smaller lots: {lot: 30}
  more stock:   {cover: 10}
