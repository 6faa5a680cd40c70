// jars: /usr/share/java/freemarker.jar
// packages: libfreemarker-java
// FreeMarker fills a template with loops, macros and number formats.
import freemarker.template.*;
import java.io.StringWriter;
import java.util.*;

public class FreemarkerMail {
    static final String TEXT = """
        <#macro row item index><tr class="${(index % 2 == 0)?then('even', 'odd')}"><td>${item.name?cap_first?html}
        <td>${item.price?string("#,##0.00")}<#if item.price gt 500> (dear)</#if></#macro>
        Dear ${customer?upper_case},<#list items?sort_by("price") as item><@row item item?index/></#list>
        """;

    public static void main(String[] args) throws Exception {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        Configuration configuration = new Configuration(Configuration.VERSION_2_3_23);
        configuration.setLocale(Locale.US);
        Template template = new Template("mail", TEXT, configuration);
        Random random = new Random(11);
        long hash = 0;
        for (int round = 0; round < 5000 * scale; round++) {
            List<Object> items = new ArrayList<>();
            for (int item = 0; item < 30; item++)
                items.add(Map.of("name", "part <" + random.nextInt(900) + ">", "price", random.nextInt(100_000) / 64.0));
            StringWriter mail = new StringWriter();
            template.process(Map.of("customer", "customer " + round, "items", items), mail);
            hash = hash * 31 + mail.toString().hashCode();
        }
        System.out.println("hash " + hash);
    }
}
