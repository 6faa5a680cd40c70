/* test/model/monitor.pml: the protocol of threads/monitor.c on one object, for the spin model checker.
 *
 * Two threads each wait for a token that a third hands out with single notifications, and a timeout or an
 * interrupt may end the first one's wait. Meanwhile the lock inflates, and deflates whenever it is idle. The claims:
 *   - at most one thread owns the monitor;
 *   - no thread uses a monitor that was deflated;
 *   - no wake-up and no notification is lost (spin's check for invalid end states).
 *
 * A step is one atomic operation of the C code, or its accesses to the queues under their lock.
 * Each -DFAULT=n plants one bug, which spin must find. */

#ifndef FAULT
#define FAULT 0
#endif
#define THREADS 3

mtype = { UNLOCKED, THIN, INFLATED };
#define LOCKED 1
#define QUEUED 2
#define HEIR 4

mtype header = UNLOCKED;
byte word;
bool queue_lock;
chan entrants = [THREADS] of { byte };
chan waiters = [THREADS] of { byte };
bool wakeup[THREADS];
bool pinned[THREADS]; /* Thread.monitor is set. */
byte in_java;         /* The threads that a stop of the world would have to wait for. */
byte owners, tokens;

#define IS_WAITER (waiters ?? [eval(me)])
#define IS_QUEUED (IS_WAITER || entrants ?? [eval(me)])

inline lock_queues() { atomic { !queue_lock -> assert(header == INFLATED); queue_lock = true } }

inline safepoint() { in_java--; in_java++ }

inline await_wakeup(timed)
{
    in_java--;
    atomic { wakeup[me] || timed -> wakeup[me] = false; in_java++ }
}

inline inflate()
{
    atomic {
        !queue_lock ->
        if
        :: header != INFLATED -> word = (header == THIN -> LOCKED : 0); header = INFLATED
        :: else
        fi
    }
}

inline name_heir()
{
    lock_queues();
    if
    :: (word & (QUEUED | HEIR)) == QUEUED ->
       word = word + (len(entrants) == 1 -> HEIR - QUEUED : HEIR);
       entrants ? other;
       queue_lock = false;
       atomic { wakeup[other] = true; other = 0 }
    :: else -> queue_lock = false
    fi
}

inline give_up(role)
{
    atomic { assert(header == INFLATED && (word & role)); word = word - role; other = word }
    if
    :: atomic { other == QUEUED -> other = 0 } name_heir()
    :: atomic { else -> other = 0 }
    fi
}

inline await_turn()
{
    do
    :: IS_QUEUED -> await_wakeup(false)
    :: else -> break
    od
    if
    :: heir = HEIR
    :: me == 0 && !was_suspended -> was_suspended = true; give_up(HEIR); safepoint()
    fi
}

inline finish_blocking()
{
    do
    :: atomic { (word & LOCKED) == 0 ->
                assert(header == INFLATED); word = (word | LOCKED) & ~heir; heir = 0; pinned[me] = false; break }
    :: word & LOCKED -> lock_queues();
       if
       /* Joining the entrants of a free monitor, a thread would wait for an exit that never comes. */
       :: atomic { (word & LOCKED) || FAULT == 1 -> word = (word | QUEUED) & ~heir; heir = 0 }
          atomic { entrants ! me; queue_lock = false }
          await_turn()
       :: else -> queue_lock = false
       fi
    od
}

inline own() { atomic { owners++; assert(owners == 1) } }

inline enter()
{
    if
    :: atomic { header == UNLOCKED -> header = THIN }
    :: else -> inflate(); pinned[me] = true; finish_blocking()
    fi
    own()
}

inline exit()
{
    owners--;
    if
    :: atomic { header == THIN -> header = UNLOCKED }
    :: else -> give_up(LOCKED)
    fi
}

inline wait(may_give_up)
{
    inflate();
    atomic { pinned[me] = true; owners-- }
    atomic { lock_queues(); waiters ! me; queue_lock = false }
    give_up(LOCKED);
    notified = true;
    do
    :: !IS_WAITER -> break
    :: IS_WAITER -> await_wakeup(may_give_up);
       if
       :: may_give_up && IS_WAITER ->
          atomic {
              lock_queues();
              if
              :: IS_WAITER -> waiters ?? eval(me); notified = false
              :: !IS_WAITER
              fi
              queue_lock = false
          }
          break
       :: !may_give_up
       :: may_give_up && !IS_WAITER
       fi
    od
    if
    :: notified -> await_turn()
    :: else -> safepoint()
    fi
    finish_blocking();
    own();
#if FAULT == 2 /* A waiter that throws although it was notified swallows the notification (JLS 17.2.4). */
    notified = notified && !may_give_up
#endif
}

inline notify()
{
    if
    :: header == INFLATED && len(waiters) > 0 -> lock_queues();
       atomic {
           if
           :: waiters ? other -> entrants ! other; other = 0
           :: empty(waiters)
           fi
       }
       atomic { word = word | (len(entrants) > 0 -> QUEUED : 0); queue_lock = false }
    :: else
    fi
}

proctype Consumer(byte me)
{
    byte other, heir;
    bool notified = true, was_suspended;

    in_java++;
    enter();
    do
    :: tokens > 0 -> tokens--; break
    :: else -> wait((me == 0));
       if
       :: !notified -> break
       :: notified
       fi
    od
    /* The first consumer passes on a token that it took, so that one token is enough for both. */
    if
    :: me == 0 && notified -> tokens++; notify()
    :: else
    fi
    exit();
    in_java--
}

proctype Producer(byte me)
{
    byte other, heir;
    bool was_suspended;

    in_java++;
    enter();
    safepoint();
    tokens++;
    notify();
    exit();
    safepoint();
    enter();
    exit();
    in_java--
}

/* What a stop of the world does. A monitor that has only waiters is free, and must stay all the same. */
proctype Deflater()
{
end:
    do
    :: atomic { in_java == 0 && header == INFLATED && word == 0 &&
                (FAULT == 3 || !(pinned[0] || pinned[1] || pinned[2])) -> header = UNLOCKED }
    od
}

init
{
    atomic {
        run Consumer(0);
        run Consumer(1);
        run Producer(2);
        run Deflater()
    }
}
