package races.support;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;

/** Ways of nesting locks. The argument names one; none deadlocks, because latches make the threads take turns. */
public class Cycles {
    interface Task {
        void run() throws Exception;
    }

    static final Object A = new Object(), B = new Object(), C = new Object();

    static Thread start(Task task) {
        Thread thread = new Thread(() -> {
            try {
                task.run();
            } catch (Exception failure) {
                throw new AssertionError(failure);
            }
        });
        thread.start();
        return thread;
    }

    /** Each in a thread of its own, one after the other, with no start or join between them. */
    static void inTurn(Task... tasks) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        CountDownLatch turn = new CountDownLatch(0);
        for (Task task : tasks) {
            CountDownLatch mine = turn, next = new CountDownLatch(1);
            threads.add(start(() -> {
                mine.await();
                task.run();
                next.countDown();
            }));
            turn = next;
        }
        for (Thread thread : threads) thread.join();
    }

    /** Takes each in order, a Lock as such and anything else by its monitor, and then runs `inside`. */
    static void nest(Task inside, Object... locks) throws Exception {
        if (locks.length == 0) {
            inside.run();
            return;
        }
        Object[] rest = List.of(locks).subList(1, locks.length).toArray();
        if (locks[0] instanceof Lock lock) {
            lock.lockInterruptibly();
            nest(inside, rest);
            lock.unlock();
        } else {
            synchronized (locks[0]) {
                nest(inside, rest);
            }
        }
    }

    static Task nested(Object... locks) {
        return () -> nest(() -> {}, locks);
    }

    static void ring(int size) throws InterruptedException {
        Object[] forks = new Object[size];
        Task[] diners = new Task[size];
        for (int index = 0; index < size; index++) forks[index] = new Object();
        for (int index = 0; index < size; index++) diners[index] = nested(forks[index], forks[(index + 1) % size]);
        inTurn(diners);
    }

    public static void main(String[] args) throws Exception {
        Lock lock = new ReentrantLock();
        ReentrantReadWriteLock shared = new ReentrantReadWriteLock();
        Lock read = shared.readLock(), write = shared.writeLock();
        StampedLock stamped = new StampedLock();
        switch (args[0]) {
            case "monitors" -> inTurn(nested(A, B), nested(B, A));
            case "lock-and-monitor" -> inTurn(nested(A, lock), nested(lock, A));
            case "reader-and-writer" -> inTurn(nested(A, read), nested(write, A));
            case "stamped" -> inTurn(nested(A, stamped.asWriteLock()), nested(stamped.asReadLock(), A));
            case "ring" -> ring(20);
            case "lock-between" -> inTurn(nested(A, C, B), nested(B, A));
            case "shared-gate" -> inTurn(nested(read, A, B), nested(read, B, A));
            case "gate-forgotten-once" -> inTurn(nested(A, B), nested(C, A, B), nested(C, B, A));
            case "moved" -> inTurn(nested(A, lock), System::gc, nested(lock, A));
            case "many-objects" -> {
                for (int round = 0; round < 50; round++) ring(2);
            }
            case "inside-the-jdk" -> {
                StringBuffer one = new StringBuffer("1"), other = new StringBuffer("2");
                inTurn(() -> one.append(other), () -> other.append(one));
            }
            case "held-after-try" -> inTurn(nested(A, lock), () -> {
                if (lock.tryLock()) nested(A).run();
                lock.unlock();
            });
            case "retaken-by-await" -> {
                Condition never = lock.newCondition();
                inTurn(() -> nest(() -> never.awaitNanos(1), lock, A), nested(lock, A));
            }
            case "awaited-inside" -> {
                Condition never = lock.newCondition();
                inTurn(() -> nest(() -> never.awaitNanos(1), A, lock, lock), nested(A, lock));
            }
            case "started-in-between" -> {
                CountDownLatch taken = new CountDownLatch(1);
                synchronized (A) {
                    start(() -> {
                        taken.await();
                        nested(B, A).run();
                    });
                    nested(B).run();
                }
                taken.countDown();
            }

            case "same-order" -> inTurn(nested(A, B, C), nested(A, C), nested(B, C));
            case "reentrant" -> inTurn(nested(A, B, A), nested(lock, write, read, lock), nested(A, B));
            case "one-thread" -> {
                nested(A, B).run();
                nested(B, A).run();
            }
            case "too-few-threads" -> inTurn(nested(C, A), () -> {
                nested(A, B).run();
                nested(B, C).run();
            });
            case "gate" -> inTurn(nested(write, A, B), nested(read, B, A));
            case "readers" -> inTurn(nested(A, read), nested(read, A));
            case "try" -> inTurn(nested(lock, A), () -> nest(() -> {
                if (lock.tryLock()) lock.unlock();
                if (lock.tryLock(1, TimeUnit.SECONDS)) lock.unlock();
            }, A));
            case "started-later" -> {
                nested(A, B).run();
                start(() -> start(nested(B, A)).join()).join();
            }
            case "joined-first" -> {
                for (int round = 0; round < 200; round++) start(round % 2 == 0 ? nested(A, B) : nested(B, A)).join();
            }
            case "hand-over-hand" -> inTurn(nested(A, write, lock), () -> {
                write.lock();
                lock.lock();
                write.unlock();
                lock.unlock();
                nested(A).run();
            });
            case "monitor-of-a-lock" -> inTurn(nested(A, stamped), nested(stamped.asWriteLock(), A));
            case "stamp-handed-over" -> {
                long stamp = stamped.writeLock();
                inTurn(() -> stamped.unlockWrite(stamp));
                CountDownLatch done = new CountDownLatch(1);
                start(() -> {
                    nested(A, stamped.asWriteLock()).run();
                    done.countDown();
                });
                done.await();
                nested(A).run();
            }
            default -> throw new IllegalArgumentException(args[0]);
        }
        System.out.println("done");
    }
}
