// jars: /usr/share/java/org.eclipse.jgit.jar /usr/share/java/slf4j-api.jar /usr/share/java/slf4j-nop.jar
// packages: libjgit-java
// JGit hashes, compares and merges revisions of a text.
import java.io.ByteArrayOutputStream;
import java.util.*;
import org.eclipse.jgit.diff.*;
import org.eclipse.jgit.lib.*;
import org.eclipse.jgit.merge.MergeAlgorithm;

public class JgitDiffs {
    static RawText revise(List<String> lines, Random random) {
        for (int edit = 0; edit < 60; edit++) {
            lines.remove(random.nextInt(lines.size()));
            lines.add(random.nextInt(lines.size()), "    value = compute(" + random.nextInt(400) + ");");
        }
        return new RawText(String.join("\n", lines).getBytes());
    }

    public static void main(String[] args) throws Exception {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        Random random = new Random(8);
        List<String> lines = new ArrayList<>();
        for (int line = 0; line < 3000; line++) lines.add("    step(" + random.nextInt(2000) + ");");
        long hash = 0;
        for (int round = 0; round < 200 * scale; round++) {
            RawText base = revise(lines, random), theirs = revise(new ArrayList<>(lines), random), ours = revise(lines, random);
            ByteArrayOutputStream patch = new ByteArrayOutputStream();
            try (DiffFormatter formatter = new DiffFormatter(patch); ObjectInserter ids = new ObjectInserter.Formatter()) {
                formatter.format(MyersDiff.INSTANCE.diff(RawTextComparator.WS_IGNORE_ALL, base, ours), base, ours);
                hash = hash * 31 + ids.idFor(Constants.OBJ_BLOB, patch.toByteArray()).hashCode();
            }
            hash += new MergeAlgorithm().merge(RawTextComparator.DEFAULT, base, ours, theirs).containsConflicts() ? 1 : 0;
        }
        System.out.println("hash " + hash);
    }
}
