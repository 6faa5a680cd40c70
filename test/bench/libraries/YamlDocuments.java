// jars: /usr/share/java/snakeyaml.jar
// packages: libyaml-snake-java
// SnakeYAML writes nested documents and reads them back.
import java.util.*;
import org.yaml.snakeyaml.Yaml;

public class YamlDocuments {
    static Object value(Random random, int depth) {
        switch (depth == 0 ? random.nextInt(3) : 3 + random.nextInt(2)) {
            case 0: return random.nextInt();
            case 1: return "text: " + Long.toString(random.nextLong(), 36);
            case 2: return random.nextBoolean();
            case 3: return List.of(value(random, depth - 1), value(random, depth - 1), value(random, 0));
            default:
                Map<String, Object> map = new LinkedHashMap<>();
                for (int key = 0; key < 4; key++) map.put("key" + random.nextInt(99), value(random, depth - 1));
                return map;
        }
    }

    public static void main(String[] args) throws Exception {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        Random random = new Random(10);
        Yaml yaml = new Yaml();
        long hash = 0;
        for (int round = 0; round < 400 * scale; round++) hash = hash * 31 + yaml.load(yaml.dump(value(random, 5))).hashCode();
        System.out.println("hash " + hash);
    }
}
