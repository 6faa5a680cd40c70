// Fine-grained work stealing: a merge sort and a checksum split into small ForkJoin tasks.
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RecursiveAction;
import java.util.concurrent.RecursiveTask;

public class ForkJoinSort {
    static final int ROUNDS = 10, SIZE = 200_000;
    static final ForkJoinPool POOL = new ForkJoinPool(4);

    @SuppressWarnings("serial")
    static final class Sort extends RecursiveAction {
        final int[] values;

        Sort(int[] values) {
            this.values = values;
        }

        @Override
        protected void compute() {
            if (values.length <= 16) {
                Arrays.sort(values);
                return;
            }
            int[] left = Arrays.copyOf(values, values.length / 2);
            int[] right = Arrays.copyOfRange(values, left.length, values.length);
            invokeAll(new Sort(left), new Sort(right));
            for (int i = 0, l = 0, r = 0; i < values.length; i++) {
                values[i] = r == right.length || l < left.length && left[l] <= right[r] ? left[l++] : right[r++];
            }
        }
    }

    @SuppressWarnings("serial")
    static final class Digest extends RecursiveTask<Long> {
        final int[] values;
        final int from, to;

        Digest(int[] values, int from, int to) {
            this.values = values;
            this.from = from;
            this.to = to;
        }

        @Override
        protected Long compute() {
            if (to - from == 1) return (long) values[from];
            int middle = from + to >>> 1;
            Digest left = new Digest(values, from, middle);
            left.fork();
            return new Digest(values, middle, to).compute() * 31 + left.join();
        }
    }

    static long round(int seed) {
        Random random = new Random(seed);
        int[] values = new int[SIZE];
        Arrays.setAll(values, i -> random.nextInt());
        POOL.invoke(new Sort(values));
        return POOL.invoke(new Digest(values, 0, SIZE));
    }

    public static void main(String[] args) {
        int rounds = ROUNDS * (args.length > 0 ? Integer.parseInt(args[0]) : 1);
        long checksum = 0;
        for (int i = 0; i < rounds; i++) checksum = checksum * 31 + round(i);
        System.out.println("checksum " + checksum);
    }
}
