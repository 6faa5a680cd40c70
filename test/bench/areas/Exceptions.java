// Exceptions with traces from some depth, without traces, wrapped in others, and raised by the VM and the library.
public class Exceptions {
    static final class Signal extends RuntimeException {
        private static final long serialVersionUID = 1;

        Signal() {
            super(null, null, false, false);
        }
    }

    static int cleanUps;

    static int descend(int depth, int kind) {
        if (depth == 0) throw kind == 0 ? new Signal() : new IllegalStateException("kind " + kind);
        try {
            return descend(depth - 1, kind) + 1;
        } finally {
            if (depth % 4 == 0) cleanUps++;
        }
    }

    static int attempt(int i, int[] table, Object[] things) {
        return switch (i % 6) {
            case 0 -> descend(i % 20, 0);
            case 1 -> descend(i % 20, 1);
            case 2 -> table[i & 7] / (i & 8);
            case 3 -> ((String) things[i & 3]).length();
            case 4 -> Integer.parseInt(i % 5 == 0 ? "12" : "twelve");
            default -> {
                try {
                    yield descend(2, 2);
                } catch (IllegalStateException e) {
                    throw new IllegalArgumentException(e);
                }
            }
        };
    }

    public static void main(String[] args) {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        int[] table = {1, 2, 3, 4, 5};
        Object[] things = {"text", null, 7, "more"};
        long sum = 0;
        for (int i = 0; i < 1_200_000 * scale; i++) {
            try {
                sum += attempt(i, table, things);
            } catch (RuntimeException e) {
                sum += e.getClass().getName().length();
            }
        }
        System.out.println(sum + " " + cleanUps);
    }
}
