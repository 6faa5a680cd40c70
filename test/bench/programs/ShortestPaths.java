// Dijkstra's algorithm on a random graph: records as keys, a priority queue with a comparator, and iterators.
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;

public class ShortestPaths {
    static final int SIDE = 60;

    record Place(int x, int y) {}

    record Step(Place to, long cost) {}

    static long totalDistance(Map<Place, List<Step>> roads, Place start) {
        Map<Place, Long> settled = new HashMap<>();
        PriorityQueue<Step> frontier = new PriorityQueue<>(Comparator.comparingLong(Step::cost));
        frontier.add(new Step(start, 0));
        while (!frontier.isEmpty()) {
            Step reached = frontier.remove();
            if (settled.putIfAbsent(reached.to(), reached.cost()) != null) continue;
            for (Step road : roads.get(reached.to())) {
                if (!settled.containsKey(road.to())) frontier.add(new Step(road.to(), reached.cost() + road.cost()));
            }
        }
        return settled.values().stream().mapToLong(Long::longValue).sum();
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        Map<Place, List<Step>> roads = new HashMap<>();
        for (int i = 0; i < SIDE * SIDE * 5; i++) {
            Step road = new Step(new Place(random.nextInt(SIDE), random.nextInt(SIDE)), 1 + random.nextInt(100));
            roads.computeIfAbsent(new Place(i % SIDE, i / SIDE % SIDE), unused -> new ArrayList<>()).add(road);
        }
        long sum = 0;
        int rounds = 12 * (args.length > 0 ? Integer.parseInt(args[0]) : 1);
        for (int i = 0; i < rounds; i++) sum += totalDistance(roads, new Place(i % SIDE, 0));
        System.out.println("distance " + sum);
    }
}
