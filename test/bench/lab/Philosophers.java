// Five philosophers who take their forks in one order. No schedule fails, so a search runs until it is stopped.
public class Philosophers {
    static final int SEATS = 5, MEALS = 2;

    public static void main(String[] args) throws InterruptedException {
        Object[] forks = new Object[SEATS];
        for (int seat = 0; seat < SEATS; seat++) forks[seat] = new Object();
        int[] eaten = new int[SEATS];
        Thread[] philosophers = new Thread[SEATS];
        for (int seat = 0; seat < SEATS; seat++) {
            int own = seat, next = (seat + 1) % SEATS;
            philosophers[seat] = new Thread(() -> {
                for (int meal = 0; meal < MEALS; meal++) {
                    synchronized (forks[Math.min(own, next)]) {
                        synchronized (forks[Math.max(own, next)]) {
                            eaten[own]++;
                        }
                    }
                }
            });
            philosophers[seat].start();
        }
        for (Thread philosopher : philosophers) philosopher.join();
        for (int meals : eaten) {
            if (meals != MEALS) throw new AssertionError();
        }
    }
}
