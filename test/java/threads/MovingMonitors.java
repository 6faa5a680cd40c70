package threads;

import java.util.Arrays;
import support.Show;
import support.Threads;

// flags: -Xmn2m
/** Monitors keep their owners, waiters and hashes while they inflate, move and deflate. */
public class MovingMonitors {
    static final class Account {
        final int hash = System.identityHashCode(this);
        int balance;
    }

    static volatile Object garbage;

    static void deposit(Account[] accounts, int from, int depth, boolean pause) {
        Account account = accounts[from];
        synchronized (account) {
            int before = account.balance;
            garbage = new byte[500];
            if (depth > 0 && from + 1 < accounts.length) deposit(accounts, from + 1, depth - 1, false);
            synchronized (account) {
                account.balance = before + 1;
            }
            try {
                if (pause) account.wait(1);
            } catch (InterruptedException unexpected) {
                throw new AssertionError(unexpected);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        Account[] accounts = new Account[40];
        Arrays.setAll(accounts, i -> new Account());
        Threads.inParallel(4, thread -> {
            for (int i = 0; i < 4000; i++) {
                deposit(accounts, i % 8, i % 100 == 0 ? 31 : 0, i % 200 == 1);
                if (thread == 0 && i % 1000 == 0) System.gc();
            }
        });
        Show.value("total", Arrays.stream(accounts).mapToInt(account -> account.balance).sum()); // expect: total: 20960
        Show.value("hashes kept", Arrays.stream(accounts).allMatch(account -> account.hash == account.hashCode()));
        // expect: hashes kept: true
        Show.value("still held", Arrays.stream(accounts).anyMatch(Thread::holdsLock)); // expect: still held: false
    }
}
