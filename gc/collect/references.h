/* gc/collect/references.h: soft, weak, final and phantom references, for both collectors.
 *
 * A trace does not follow the referent of a Reference that it discovers. When the trace is over, the
 * references whose referents it never reached are cleared, strongest first, and become pending. */
#pragma once

#include "core/class.h"
#include "gc/collect/workers.h"

/* What reference processing needs from the collector that is running. */
typedef struct Tracer {
    WeakResolver *resolve;
    RefVisitor *keep_alive;        /* Its context is a Worker. */
    void (*drain)(Worker *worker); /* Traces from what was kept alive. */
} Tracer;

void references_begin(bool clear_all_soft);

/* Call it once for a Reference whose referent is not known to be alive. Returns false if the caller must
 * trace the referent as any other field. */
bool references_discover(const Worker *worker, Object *reference, const Class *klass);

void references_process(const Tracer *tracer);

/* How many of the objects that the last collection traced are alive only until their finalizers have run. */
size_t references_awaiting_finalizers(void);

/* Call it when the collection is over, and the mirrors are where metadata says. */
void references_end(void);
