/* lab/explore/machine/order.h: happens-before (JLS 17.4.5) within one run, by vector clocks.
 *
 * It finds the plain accesses that must become scheduling points. Under memory=weak it also keeps each
 * location's history of stores, and says which of them a read may see. */
#pragma once

#include "lab/explore/machine/checkpoint.h"
#include "lab/explore/machine/places.h"

void order_reset(void);

/* `parent` is NULL for main. The child is the run's newest thread. */
void order_start(Actor *parent, Actor *child);

void order_acquire(Actor *actor, Channel channel);
void order_release(Actor *actor, Channel *channel);

/* Whether acquiring would add nothing. */
bool order_has_acquired(const Actor *actor, Channel channel);

void order_fence(Actor *actor, bool acquires, bool releases);

#define NOT_TRACED UINT32_MAX

/* One of a location's stores. */
typedef struct Store {
    uint32_t record; /* 0 for the value from before them all. */
    uint64_t value;
} Store;

/* Draws the edges of an access, checks it for races, and records it. A write has not happened yet. `event` is
 * its index in the trace. `stale` is the store that a read saw, or NULL for the newest. */
void order_access(Actor *actor, const HeapAccess *access, Place place, uint32_t event, const Store *stale);

#define MOST_VISIBLE_STORES 8

/* Lists the stores that a read may see, newest first, and returns their number. */
unsigned order_visible_stores(const Actor *actor, const HeapAccess *read, Store *stores);
