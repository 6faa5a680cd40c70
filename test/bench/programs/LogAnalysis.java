// Formats a web server's log, then reads it back with regular expressions, java.time and BigDecimal:
// library code with deep call chains and few hot loops.
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

public class LogAnalysis {
    static final Pattern LINE = Pattern.compile("\\[([^]]+)] (GET|POST) /(\\w+)/(\\d+) ([0-9.]+)ms");

    public static void main(String[] args) {
        int lines = 15_000 * (args.length > 0 ? Integer.parseInt(args[0]) : 1);
        Random random = new Random(1);
        LocalDateTime time = LocalDateTime.of(2020, 1, 1, 0, 0);
        Map<DayOfWeek, BigDecimal> waited = new EnumMap<>(DayOfWeek.class);
        for (int i = 0; i < lines; i++) {
            time = time.plusSeconds(random.nextInt(600));
            String line = String.format(Locale.ROOT, "[%s] %s /items/%d %.2fms", time,
                random.nextInt(4) == 0 ? "POST" : "GET", random.nextInt(1000), random.nextDouble() * 90);
            Matcher parts = LINE.matcher(line);
            if (parts.matches() && parts.group(2).equals("GET")) {
                waited.merge(LocalDateTime.parse(parts.group(1)).getDayOfWeek(), new BigDecimal(parts.group(5)), BigDecimal::add);
            }
        }
        System.out.println(waited);
    }
}
