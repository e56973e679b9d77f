# One server at a load of 0.9, written with processes. The run ends when all have been served.
# Theory gives a mean time in the system of 1 s / (1 - 0.9) = 10 s.
name: M/M/1
models: [mm1.c]

parameters:
  customers: 1000000

components:
  shop:
    type: mm1
    customers: $customers
    every: {exponential: 1 s / 0.9}
    service: {exponential: 1 s}
