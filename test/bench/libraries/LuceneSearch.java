// jars: /usr/share/java/lucene-core-8.7.0.jar
// packages: liblucene8-java
// flags: -Dtests.seed=1
// Lucene indexes documents in memory and answers term, phrase and fuzzy queries. The flag fixes its hash seed.
import java.util.Random;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.search.*;
import org.apache.lucene.store.ByteBuffersDirectory;

public class LuceneSearch {
    static final Random RANDOM = new Random(7);

    static String word() { return "w" + Integer.toString(RANDOM.nextInt(1 + RANDOM.nextInt(1 + RANDOM.nextInt(30_000))), 36); }

    public static void main(String[] args) throws Exception {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        ByteBuffersDirectory directory = new ByteBuffersDirectory();
        IndexWriterConfig config = new IndexWriterConfig(new StandardAnalyzer()).setMergeScheduler(new SerialMergeScheduler());
        try (IndexWriter writer = new IndexWriter(directory, config)) {
            for (int id = 0; id < 10_000 * scale; id++) {
                StringBuilder text = new StringBuilder();
                for (int n = 0; n < 80; n++) text.append(word()).append(' ');
                Document document = new Document();
                document.add(new TextField("text", text.toString(), Field.Store.YES));
                writer.addDocument(document);
            }
        }
        IndexSearcher searcher = new IndexSearcher(DirectoryReader.open(directory));
        long hash = 0;
        for (int round = 0; round < 300; round++) {
            Query query = new BooleanQuery.Builder().add(new TermQuery(new Term("text", word())), BooleanClause.Occur.SHOULD)
                .add(new PhraseQuery(3, "text", word(), word()), BooleanClause.Occur.SHOULD)
                .add(new FuzzyQuery(new Term("text", word()), 1), BooleanClause.Occur.SHOULD).build();
            for (ScoreDoc hit : searcher.search(query, 5).scoreDocs) hash = hash * 31 + searcher.doc(hit.doc).get("text").length();
        }
        System.out.println("hash " + hash);
    }
}
