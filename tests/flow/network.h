/* Random networks of stations, as scenario text. Times lie on a coarse grid, so ties are common. */
#ifndef TESTS_FLOW_NETWORK_H
#define TESTS_FLOW_NETWORK_H

#include <stdbool.h>
#include <stdint.h>

/* The seed and the number of entities decide the network; the rest is how it is written. */
typedef struct Network {
    uint64_t seed;
    int entities;
    bool backwards;  /* entities, components and the entries of maps in the opposite order */
    bool in_seconds; /* rather than in minutes */
    bool bystander;  /* an unconnected machine besides, with its own source and sink */
} Network;

/* A shop with routes, crews and calendars, whose sources stop after five hours. */
typedef struct Shop {
    uint64_t seed;
    int entities;
    int hours;
    bool cramped; /* its queues may be short, so that it may lock up */
    bool backwards;
} Shop;

/* The caller frees the text. */
char *write_network(Network network);
char *write_shop(Shop shop);

#endif
