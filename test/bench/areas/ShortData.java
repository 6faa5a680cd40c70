// Making, copying and comparing strings, arrays and buffers so short that the cost of each call is what counts.
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;

public class ShortData {
    static final Object[] kept = new Object[8];

    static long strings(String word, String other, int i) {
        char[] chars = word.toCharArray();
        kept[0] = new String(chars);
        kept[1] = word + ':' + i;
        kept[2] = new StringBuilder().append(word).append(i).append(other).toString();
        return word.compareTo(other) + word.indexOf('e') + word.indexOf("er") + (word.equals(kept[0]) ? 1 : 0);
    }

    static long arrays(byte[] bytes, byte[] other, int i) {
        System.arraycopy(bytes, i & 3, other, 0, 4);
        kept[3] = bytes.clone();
        kept[4] = TimeUnit.values();
        return Arrays.mismatch(bytes, other) + (Arrays.equals(bytes, (byte[]) kept[3]) ? 1 : 0);
    }

    static long buffers(ByteBuffer direct, ByteBuffer other, byte[] bytes) {
        direct.clear().put(bytes).flip();
        return direct.getInt(4) + direct.compareTo(other);
    }

    public static void main(String[] args) {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        String[] words = {"weaver", "weavers' guild", "M\u00fcller", "\u0442\u043a\u0430\u0447 weaver"};
        byte[] bytes = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}, other = bytes.clone();
        ByteBuffer direct = ByteBuffer.allocateDirect(12), second = ByteBuffer.allocateDirect(12).put(0, bytes);
        long sum = 0;
        for (int i = 0; i < 4_000_000 * scale; i++) sum += strings(words[i & 3], words[i >> 2 & 3], i);
        for (int i = 0; i < 10_000_000 * scale; i++) sum += arrays(bytes, other, i) + buffers(direct, second, bytes);
        System.out.println(sum);
    }
}
