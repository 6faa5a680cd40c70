// jars: /usr/share/java/jackson-core.jar /usr/share/java/jackson-databind.jar /usr/share/java/jackson-annotations.jar
// packages: libjackson2-databind-java
// Jackson writes orders as JSON, and reads them back as objects and as trees.
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.*;

public class JacksonOrders {
    public static class Line {
        public String article;
        public int count;
        public double price;
    }

    public static class Order {
        public long id;
        public List<Line> lines = new ArrayList<>();
        public Map<String, String> notes = new TreeMap<>();
    }

    public static void main(String[] args) throws Exception {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        ObjectMapper mapper = new ObjectMapper();
        Random random = new Random(1);
        long hash = 0;
        for (int i = 0; i < 15_000 * scale; i++) {
            Order order = new Order();
            order.id = random.nextInt();
            order.notes.put("from", "Zo\u00eb \"" + random.nextInt(1000) + "\"");
            for (int n = random.nextInt(12); n >= 0; n--) {
                Line line = new Line();
                line.article = "article-" + random.nextInt(5000);
                line.count = random.nextInt(40);
                line.price = random.nextInt(10_000) / 4.0;
                order.lines.add(line);
            }
            byte[] json = mapper.writeValueAsBytes(order);
            hash = hash * 31 + mapper.readValue(json, Order.class).lines.get(0).count + mapper.readTree(json).hashCode();
        }
        System.out.println("hash " + hash);
    }
}
