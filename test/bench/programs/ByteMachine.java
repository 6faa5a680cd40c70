// An interpreter for a small stack machine, which runs a sieve: a dense switch, array traffic and branches.
public class ByteMachine {
    static final int PUSH = 0, LOAD = 1, STORE = 2, ADD = 3, LESS = 4, JUMP = 5, JUMP_IF_ZERO = 6, PEEK = 7, POKE = 8, HALT = 9;
    static final int LIMIT = 50_000, CANDIDATE = 0, MULTIPLE = 1, PRIMES = 2;

    static final int[] SIEVE = {
        /*  0 */ PUSH, 2, STORE, CANDIDATE,
        /*  4 */ LOAD, CANDIDATE, PUSH, LIMIT, LESS, JUMP_IF_ZERO, 59,
        /* 11 */ LOAD, CANDIDATE, PEEK, JUMP_IF_ZERO, 25,
        /* 16 */ LOAD, CANDIDATE, PUSH, 1, ADD, STORE, CANDIDATE, JUMP, 4,
        /* 25 */ LOAD, PRIMES, PUSH, 1, ADD, STORE, PRIMES, LOAD, CANDIDATE, STORE, MULTIPLE,
        /* 36 */ LOAD, MULTIPLE, PUSH, LIMIT, LESS, JUMP_IF_ZERO, 16,
        /* 43 */ LOAD, MULTIPLE, PUSH, 1, POKE, LOAD, MULTIPLE, LOAD, CANDIDATE, ADD, STORE, MULTIPLE, JUMP, 36, HALT, HALT,
        /* 59 */ LOAD, PRIMES, HALT,
    };

    final int[] stack = new int[16], registers = new int[4];
    final byte[] memory = new byte[LIMIT];
    int top;

    void push(int value) {
        stack[top++] = value;
    }

    int pop() {
        return stack[--top];
    }

    int run(int[] code) {
        for (int pc = 0; ; ) {
            switch (code[pc++]) {
                case PUSH -> push(code[pc++]);
                case LOAD -> push(registers[code[pc++]]);
                case STORE -> registers[code[pc++]] = pop();
                case ADD -> push(pop() + pop());
                case LESS -> push(pop() > pop() ? 1 : 0);
                case JUMP -> pc = code[pc];
                case JUMP_IF_ZERO -> pc = pop() == 0 ? code[pc] : pc + 1;
                case PEEK -> push(memory[pop()]);
                case POKE -> {
                    int value = pop();
                    memory[pop()] = (byte) value;
                }
                default -> {
                    return pop();
                }
            }
        }
    }

    public static void main(String[] args) {
        int rounds = 6 * (args.length > 0 ? Integer.parseInt(args[0]) : 1), primes = 0;
        for (int i = 0; i < rounds; i++) primes += new ByteMachine().run(SIEVE);
        System.out.println("primes " + primes);
    }
}
