// Compiling patterns, and finding, replacing and splitting with them.
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

public class RegularExpressions {
    static final String[] PATTERNS = {"[\\w.]+@[\\w.]+\\.[a-z]{2,}", "(\\d{1,3})(?:\\.\\d{1,3}){3}", "(?i)\\bwar(p|ning)\\b",
        "\\b(\\w+) \\1\\b", "\"([^\"\\\\]|\\\\.)*\"", "(?<=id=)\\d+?(?=0)", "\\p{Lu}\\p{Ll}+"};
    static final String[] WORDS = {"warp", "Warning", "weft", "ann.lee@example.org", "192.0.2.17", "\"a \\\" b\"",
        "id=12305", "the", "Loom", "2024-01-31", "shuttle,", "\n"};

    public static void main(String[] args) {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        Random random = new Random(1);
        StringBuilder words = new StringBuilder();
        for (int i = 0; i < 3000; i++) words.append(WORDS[random.nextInt(WORDS.length)]).append(' ');
        String text = words.toString();
        long sum = 0;
        for (int round = 0; round < 200 * scale; round++) {
            for (String pattern : PATTERNS) {
                for (Matcher found = Pattern.compile(pattern).matcher(text); found.find();) sum += found.group().length();
            }
            sum += text.replaceAll("(\\d+)-(\\d+)-(\\d+)", "$3/$2/$1").hashCode();
            for (String line : text.split("\\s*\n")) sum += line.matches(".*(warp|weft).*") ? 1 : 0;
        }
        System.out.println(sum);
    }
}
