/* test/model/safepoint.pml: the protocol of threads/safepoint.c, for the spin model checker.
 *
 * Threads touch the heap, poll, block, run native code, stop the world, start a thread, suspend one another and end,
 * in every order. The claims:
 *   - nobody touches the heap while another thread has stopped the world;
 *   - a thread that a stop is waiting for will find its next poll raised;
 *   - nobody sleeps for ever (spin's check for invalid end states).
 *
 * Each statement is one atomic operation of the C code, all of them sequentially consistent there too, or
 * made so by the stopper's fence. A futex is modelled exactly: it compares and sleeps in one step, and then only
 * a wake ends the sleep. Each -DFAULT=n plants one bug, which spin must find. */

#ifndef FAULT
#define FAULT 0
#endif
#define THREADS 3
#define STEPS (me == 2 -> 1 : 2)

#define SAFE 1
#define HELD 2
#define SUSPENDED 4
#define ASLEEP 8
#define STOPPER_ASLEEP 128
#define SURPLUS 64

byte state[THREADS], outstanding;
bool count_is_current[THREADS]; /* `resumptions` is still what the thread last read. */
bool in_native_code[THREADS];
bool limit_raised[THREADS], listed[THREADS], started[THREADS];
bool sleeps[THREADS], stopper_sleeps;
bool list_lock, stop_mutex, stop_wanted, world_stopped;

/* True from a stop's last request until every thread has arrived. */
bool requests_made;

inline lock(mutex) { atomic { !mutex -> mutex = true } }

inline arrive()
{
    atomic { seen = outstanding; outstanding-- }
    if
    :: atomic { seen == (STOPPER_ASLEEP | 1) -> stopper_sleeps = false; seen = 0 }
    :: atomic { else -> seen = 0 }
    fi
}

inline enter_safe_state()
{
    atomic { seen = state[me] & HELD; state[me] = state[me] | SAFE }
    if
    :: seen -> arrive()
    :: else
    fi
}

inline make_safe(thread)
{
    atomic { seen = (state[thread] & (SAFE | HELD)) == HELD; state[thread] = state[thread] | SAFE }
    if
    :: seen -> arrive()
    :: else
    fi
}

inline leave_when_free_of(obstacles)
{
    do
    :: count_is_current[me] = true;
       if
       :: atomic { (state[me] & SAFE) == 0 -> count_is_current[me] = false; break }
       :: atomic { (state[me] & SAFE) && (state[me] & obstacles) == 0 ->
                   state[me] = state[me] & (HELD | SUSPENDED); count_is_current[me] = false; break }
       :: atomic { (state[me] & SAFE) && (state[me] & obstacles) -> state[me] = state[me] | ASLEEP }
          atomic { sleeps[me] = count_is_current[me]; count_is_current[me] = false }
          !sleeps[me]
       fi
    od
}

inline run_native_code()
{
    in_native_code[me] = true;
    if
    :: state[me] != 0 -> make_safe(me)
    :: else
    fi
    in_native_code[me] = false;
    if
    :: state[me] != 0 ->
#if FAULT != 4 /* Otherwise it runs on, although the stopper may have seen its flag and be about to count it. */
       make_safe(me);
#endif
       leave_when_free_of((HELD | SUSPENDED))
    :: else
    fi
}

inline poll()
{
#if FAULT != 1
    limit_raised[me] = false;
#endif
    if
    :: state[me] != 0 -> enter_safe_state(); leave_when_free_of((HELD | SUSPENDED))
    :: else
    fi
#if FAULT == 1 /* Lowering the limit last can undo the next stop's request. */
    limit_raised[me] = false
#endif
}

inline world_stop()
{
    enter_safe_state();
    lock(stop_mutex);
    leave_when_free_of(HELD);

    atomic { lock(list_lock); stop_wanted = true; outstanding = SURPLUS }
    for (other : 0 .. THREADS - 1) {
        if
        :: atomic { listed[other] && other != me -> seen = state[other] & SAFE; state[other] = state[other] | HELD }
           atomic {
               if
               :: !seen -> limit_raised[other] = true; running++
               :: else -> seen = 0
               fi
           }
        :: else
        fi
    }
    atomic { outstanding = outstanding + running - SURPLUS; running = 0; list_lock = false; requests_made = true }

    lock(list_lock);
    for (other : 0 .. THREADS - 1) {
        if
        :: listed[other] && in_native_code[other] -> make_safe(other)
        :: else
        fi
    }
    atomic { other = 0; list_lock = false }

    outstanding = outstanding | STOPPER_ASLEEP;
    do
    :: atomic { outstanding == STOPPER_ASLEEP -> break }
    :: atomic { outstanding != STOPPER_ASLEEP -> seen = outstanding }
       atomic { stopper_sleeps = (outstanding == seen); seen = 0 }
       !stopper_sleeps
    od
    atomic { assert(!world_stopped); world_stopped = true; requests_made = false }
}

inline world_resume()
{
    world_stopped = false;
    atomic { lock(list_lock); stop_wanted = false }
    for (other : 0 .. THREADS - 1) {
        if
        :: atomic {
               listed[other] -> seen = seen | (state[other] & ASLEEP);
               state[other] = ((state[other] & (ASLEEP | SUSPENDED)) == ASLEEP -> 0 : state[other] & ~HELD)
           }
        :: else
        fi
    }
    atomic {
        for (other : 0 .. THREADS - 1) { count_is_current[other] = false }
        list_lock = false
    }
    stop_mutex = false;
    atomic {
        for (other : 0 .. THREADS - 1) { sleeps[other] = sleeps[other] && !seen }
        other = 0;
        seen = 0
    }
}

inline run_java_code()
{
    atomic {
        assert(!world_stopped);
        assert(!(requests_made && (state[me] & HELD)) || limit_raised[me])
    }
    if
    :: limit_raised[me] -> poll()
    :: else
    fi
}

inline start_thread(child)
{
    atomic {
        lock(list_lock);
        listed[child] = true;
        /* A child that is not held would run in the middle of a stop. */
        state[child] = (stop_wanted && FAULT != 2 -> SAFE | HELD : SAFE);
        list_lock = false
    }
    started[child] = true
}

inline detach()
{
    atomic { lock(list_lock); listed[me] = false; seen = state[me] & HELD; state[me] = SAFE }
    if
    :: seen && FAULT != 3 -> arrive() /* Otherwise the stopper waits for a thread that is gone. */
    :: else
    fi
    list_lock = false
}

proctype Thread(byte me)
{
    byte seen, other, running, steps;
    bool suspended_another;

end_never_started:
    started[me];
    leave_when_free_of((HELD | SUSPENDED));
    do
    :: steps < STEPS -> steps++; run_java_code();
       if
       :: enter_safe_state(); leave_when_free_of((HELD | SUSPENDED))
       :: me == 1 -> run_native_code()
       :: me == 1 && steps == 1 -> start_thread(2)
       :: me < 2 && !suspended_another -> world_stop();
          if
          :: atomic { me == 0 && listed[1] ->
                      state[1] = state[1] | SUSPENDED; limit_raised[1] = true; suspended_another = true }
          :: skip
          fi
          world_resume()
       fi
    :: break
    od
    if
    :: suspended_another -> world_stop(); state[1] = state[1] & ~SUSPENDED; world_resume()
    :: else
    fi
    run_java_code();
    detach()
}

init
{
    atomic {
        start_thread(0);
        start_thread(1);
        run Thread(0);
        run Thread(1);
        run Thread(2)
    }
}
