// jars: /usr/share/java/Saxon-HE.jar
// packages: libsaxonhe-java
// Saxon builds a document, and groups, sorts and searches it with XQuery.
import java.io.StringReader;
import java.util.Random;
import javax.xml.transform.stream.StreamSource;
import net.sf.saxon.s9api.*;

public class SaxonQuery {
    public static void main(String[] args) throws Exception {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        Processor saxon = new Processor(false);
        XQueryExecutable query = saxon.newXQueryCompiler().compile(
            "<shelves>{for $b in //book[matches(title, '[a-m]{2}.*[0-9]')] group by $y := xs:integer($b/@year) order by $y"
            + " return <year is='{$y}' pages='{sum($b/pages)}'>{string-join(sort($b/upper-case(title))[position() < 4], ',')}"
            + "</year>}</shelves>");
        Random random = new Random(6);
        long hash = 0;
        for (int round = 0; round < 20 * scale; round++) {
            StringBuilder xml = new StringBuilder("<library>");
            for (int book = 0; book < 5000; book++) {
                xml.append("<book year='").append(1900 + random.nextInt(120)).append("'><title>")
                    .append(Long.toString(random.nextLong() >>> 1, 36)).append("</title><pages>")
                    .append(random.nextInt(900)).append("</pages></book>");
            }
            XQueryEvaluator run = query.load();
            run.setSource(new StreamSource(new StringReader(xml + "</library>")));
            hash = hash * 31 + run.evaluate().toString().hashCode();
        }
        System.out.println("hash " + hash);
    }
}
