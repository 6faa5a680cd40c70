// Strings: searching, comparing, encoding, formatting and parsing, in Latin-1 and beyond it.
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Locale;

public class Text {
    static long whole(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        String again = new String(bytes, StandardCharsets.UTF_8), copy = new String(text.toCharArray());
        return again.hashCode() + text.compareTo(copy) + (again.equals(text) ? 1 : 0) + text.indexOf("line 199")
            + text.indexOf('#') + text.replace("line", "row").length() + text.toUpperCase(Locale.ROOT).length();
    }

    static long pieces(String text) {
        String[] lines = text.split("\n");
        Arrays.sort(lines);
        StringBuilder joined = new StringBuilder();
        for (String line : lines) joined.append(line.strip(), 2, 8).append(line.length()).append(line.contains("7"));
        return joined.toString().hashCode();
    }

    static long numbers(int i) {
        return String.format(Locale.ROOT, "%5d %s %.2f", i, "of", i / 7.0).length()
            + (long) Double.parseDouble(Double.toString(i / 8.0)) + Long.parseLong(Long.toHexString(i), 16)
            + LocalDate.parse(LocalDate.ofEpochDay(i % 20_000).toString()).getDayOfYear();
    }

    public static void main(String[] args) {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        long sum = 0;
        for (String word : new String[] {"weaver", "M\u00fcller", "\u0442\u043a\u0430\u0447"}) {
            StringBuilder lines = new StringBuilder();
            for (int i = 0; i < 200; i++) lines.append(" line ").append(i * 37 % 200).append(" is by the " + word + "\n");
            String text = lines.toString();
            for (int i = 0; i < 3000 * scale; i++) sum += whole(text) + pieces(text);
        }
        for (int i = 0; i < 200_000 * scale; i++) sum += numbers(i);
        System.out.println(sum);
    }
}
