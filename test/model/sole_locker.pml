/* test/model/sole_locker.pml: the protocol of threads/sole_locker.c on one object, for the spin model checker.
 *
 * Each thread enters the monitor twice, may have itself appointed before either, and resigns when it ends.
 * The sole locker changes the lock bits by a load and a later store. The claims:
 *   - at most one thread owns the monitor;
 *   - no such store undoes an inflation.
 *
 * monitor.pml has the queues, so an entrant here just waits until the monitor is free.
 * Each -DFAULT=n plants one bug, which spin must find. */

#ifndef FAULT
#define FAULT 0
#endif
#define THREADS 3
#define NOBODY THREADS

mtype = { UNLOCKED, THIN, INFLATED };

mtype header = UNLOCKED;
bool inflated_locked;
byte sole = NOBODY;
byte in_java; /* The threads that a stop of the world would have to wait for. */
byte owners;

inline safepoint() { in_java--; in_java++ }

inline stop_and_name(thread, needs_stop)
{
    in_java--;
    atomic { in_java == 0 || !(needs_stop) -> sole = (sole == NOBODY || thread == NOBODY -> thread : sole); in_java++ }
}

inline settle()
{
    if
    :: sole == NOBODY -> stop_and_name(me, FAULT != 1)
    :: skip
    fi;
    if
    :: sole != NOBODY && sole != me -> stop_and_name(NOBODY, FAULT != 2)
    :: else
    fi
}

inline store_plainly(from, to) { atomic { assert(header == from); header = to } }

inline inflate_and_wait()
{
    if
    :: FAULT == 3 -> safepoint()
    :: else
    fi;
    atomic { inflated_locked = (header == INFLATED -> inflated_locked : header == THIN); header = INFLATED };
    in_java--;
    atomic { !inflated_locked -> inflated_locked = true; in_java++ }
}

inline enter()
{
    settle();
    seen = header;
    if
    :: seen == UNLOCKED && sole == me -> store_plainly(UNLOCKED, THIN)
    :: else ->
        if
        :: atomic { header == UNLOCKED -> header = THIN }
        :: else -> inflate_and_wait()
        fi
    fi
}

inline leave()
{
    seen = header;
    if
    :: seen == THIN && sole == me -> store_plainly(THIN, UNLOCKED)
    :: else ->
        atomic {
            if
            :: header == THIN -> header = UNLOCKED
            :: else -> inflated_locked = false
            fi
        }
    fi
}

active [THREADS] proctype locker()
{
    byte me = _pid, round;
    mtype seen;
    in_java++;
    for (round : 1 .. 2) {
        enter();
        atomic { owners++; assert(owners == 1) };
        safepoint();
        owners--;
        leave()
    }
    atomic { sole = (sole == me -> NOBODY : sole); in_java-- }
}
