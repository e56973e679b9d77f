# The study of plants.yaml between two companies. Each has this file and its own plant's, and neither
# sees the other's. docs/federation.md says more.
#
#   orrery federation run federated.yaml                            both, on this machine
#   orrery run federated.yaml --rti HOST:PORT --federate plant_a    one of them
#   orrery fom export federated.yaml --links-only                   for another simulator as plant B
name: Two companies, 20% more demand
start: 2027-01-04
until: 365 d
replications: 3

parameters:
  demand: 1.2
  mills: 2
  cover: 4

include:
  plant_a: {file: plant-a.yaml, parameters: {customer: plant_b.housings}}
  plant_b: {file: plant-b.yaml, parameters: {maker: plant_a.release}}

federation:
  name: Pumps
  version: 1
  links:                # all that one plant knows of the other
    plant_a.release:  {type: production, lead_time: 2 h}
    plant_b.housings: {type: stock}
  terms:
    product: [small, medium, large]

variants:
  third mill: {mills: 3}
  more stock: {cover: 10}
