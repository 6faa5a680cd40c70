// jars: /usr/share/java/jsoup.jar
// packages: libjsoup-java
// jsoup parses sloppy HTML, selects from it, and cleans it.
import java.util.Random;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.safety.Safelist;

public class JsoupPages {
    public static void main(String[] args) throws Exception {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        Random random = new Random(2);
        long hash = 0;
        for (int page = 0; page < 150 * scale; page++) {
            StringBuilder html = new StringBuilder("<title>Page &amp; more</title><table>");
            for (int row = 0; row < 200; row++) {
                html.append("<tr class=r").append(random.nextInt(5)).append("><td><a href='http://example.org/")
                    .append(random.nextInt(999)).append("'>link<td><b>bold <i>and</b> &euro;").append(row);
            }
            Document document = Jsoup.parse(html.toString());
            hash = hash * 31 + document.select("tr.r3 > td a[href$=7]").size() + document.text().hashCode();
            hash += Jsoup.clean(document.body().html(), Safelist.basic()).length();
        }
        System.out.println("hash " + hash);
    }
}
