// Object streams: a graph of objects, records and collections, written and read back.
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;

public class Serialization {
    record Price(long cents, String currency) implements Serializable {}

    static final class Order implements Serializable {
        private static final long serialVersionUID = 1;
        int number;
        double[] weights = new double[6];
        Thread.State state = Thread.State.NEW;
        Order previous;
        HashMap<String, Price> lines = new HashMap<>();
    }

    public static void main(String[] args) throws IOException, ClassNotFoundException {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        ArrayList<Order> orders = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            Order order = new Order();
            order.number = i;
            order.previous = i == 0 ? null : orders.get(i / 2);
            for (int line = 0; line < 4; line++) order.lines.put("item" + line, new Price(i * line, "EUR"));
            orders.add(order);
        }
        long sum = 0;
        for (int round = 0; round < 800 * scale; round++) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
                out.writeObject(orders);
            }
            var copy = (ArrayList<?>) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
            sum += bytes.size() + ((Order) copy.get(round % 200)).lines.get("item3").cents();
        }
        System.out.println(sum);
    }
}
