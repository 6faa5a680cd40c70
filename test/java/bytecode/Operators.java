// Every arithmetic, conversion and comparison instruction on every pair of edge values, with each operand
// coming from a local or from a constant, since a translator treats those differently.
// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
package bytecode;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import support.Assembly;

public class Operators {
    static final Map<Character, List<Object>> EDGES = Map.of(
        'I', List.of(0, 1, -1, 2, 7, -7, 31, 32, 33, 64, 128, -129, 32768, 65536, 0x12345678, Integer.MAX_VALUE, Integer.MIN_VALUE),
        'J', List.of(0L, 1L, -1L, 2L, -7L, 64L, 1L << 31, -(1L << 31), 1L << 32, (1L << 53) + 1, 0x123456789abcdefL, Long.MAX_VALUE, Long.MIN_VALUE),
        'F', List.of(0f, -0f, 1f, 2f, -2.5f, 0.1f, 0x1p31f, -0x1p63f, Float.MIN_VALUE, Float.MAX_VALUE, Float.NaN, 1 / 0f, -1 / 0f),
        'D', List.of(0d, -0d, 1d, -2.5, 0.1, 2147483647.5, -2147483649d, 0x1p63, 1e-46, Double.MIN_VALUE, Double.MAX_VALUE, Double.NaN, 1 / 0d, -1 / 0d));
    static final Map<Character, String> PREFIX = Map.of('I', "i", 'J', "l", 'F', "f", 'D', "d");
    static final Map<Character, String> SUFFIX = Map.of('I', "", 'J', "L", 'F', "f", 'D', "d");
    static final String BRANCH = " yes, iconst_0, ireturn, yes: iconst_1";

    static int hash(Method method, Object... arguments) throws Exception {
        try {
            return method.invoke(null, arguments).hashCode();
        } catch (InvocationTargetException wrapper) {
            return wrapper.getCause().toString().hashCode();
        }
    }

    static String load(char type, int slot) {
        return PREFIX.get(type) + "load " + slot + ", ";
    }

    static String push(char type, Object value) {
        return "ldc " + value + SUFFIX.get(type) + ", ";
    }

    /** Assembles one method for each edge value of a type, with that value pushed in place of the '#'. */
    static Method[] withConstants(char type, String descriptor, String code) throws Exception {
        Assembly assembly = new Assembly(49, "public Constants");
        List<Object> edges = EDGES.get(type);
        for (int i = 0; i < edges.size(); i++) {
            assembly.method("public static m" + i + " " + descriptor, code.replace("#", push(type, edges.get(i))));
        }
        Method[] methods = new Method[edges.size()];
        for (Method method : new Assembly.Loader(assembly).loadClass("Constants").getDeclaredMethods()) {
            methods[Integer.parseInt(method.getName().substring(1))] = method;
        }
        return methods;
    }

    static int binary(String code, char left, char right, char result) throws Exception {
        String tail = code + ", " + PREFIX.get(result) + "return";
        int rightSlot = left == 'J' || left == 'D' ? 2 : 1;
        Method locals = Assembly.function(49, "(" + left + right + ")" + result, load(left, 0) + load(right, rightSlot) + tail);
        Method[] constantLeft = withConstants(left, "(" + right + ")" + result, "#" + load(right, 0) + tail);
        Method[] constantRight = withConstants(right, "(" + left + ")" + result, load(left, 0) + "#" + tail);
        int checksum = 0;
        for (int i = 0; i < constantLeft.length; i++) {
            for (int k = 0; k < constantRight.length; k++) {
                Object a = EDGES.get(left).get(i), b = EDGES.get(right).get(k);
                int hash = hash(locals, a, b);
                if (hash(constantLeft[i], b) != hash || hash(constantRight[k], a) != hash) {
                    System.out.println(code + " of " + a + " and " + b + " differs with a constant operand");
                }
                checksum = checksum * 31 + hash;
            }
        }
        return checksum;
    }

    static int unary(String code, char operand, char result) throws Exception {
        String tail = code + ", " + PREFIX.get(result) + "return";
        Method local = Assembly.function(49, "(" + operand + ")" + result, load(operand, 0) + tail);
        Method[] constant = withConstants(operand, "()" + result, "#" + tail);
        int checksum = 0;
        for (int i = 0; i < constant.length; i++) {
            int hash = hash(local, EDGES.get(operand).get(i));
            if (hash(constant[i]) != hash) System.out.println(code + " differs on constant " + EDGES.get(operand).get(i));
            checksum = checksum * 31 + hash;
        }
        return checksum;
    }

    /** Prints one line of checksums. In the pattern, '*' stands for each of the names in turn. */
    static void row(String types, String pattern, String names) throws Exception {
        StringBuilder line = new StringBuilder(pattern.replace(BRANCH, "")).append(':');
        for (String name : names.split(" ")) {
            String code = pattern.replace("*", name);
            int checksum = types.length() == 2 ? unary(code, types.charAt(0), types.charAt(1))
                                               : binary(code, types.charAt(0), types.charAt(1), types.charAt(2));
            line.append(' ').append(name).append('=').append(Integer.toHexString(checksum));
        }
        System.out.println(line);
    }

    public static void main(String[] args) throws Exception {
        for (char type : "IJFD".toCharArray()) {
            String prefix = PREFIX.get(type);
            row("" + type + type + type, prefix + "*", "add sub mul div rem");
            row("" + type + type, prefix + "*", "neg");
            for (char other : "IJFD".toCharArray()) {
                if (other != type) row("" + type + other, prefix + "2*", PREFIX.get(other));
            }
        }
        row("II", "i2*", "b c s");
        row("III", "i*", "and or xor shl shr ushr");
        row("JJJ", "l*", "and or xor");
        row("JIJ", "l*", "shl shr ushr");

        String conditions = "eq ne lt ge gt le";
        row("II", "if*" + BRANCH, conditions);
        row("III", "if_icmp*" + BRANCH, conditions);
        for (String compare : List.of("JJI lcmp", "FFI fcmpl", "FFI fcmpg", "DDI dcmpl", "DDI dcmpg")) {
            row(compare.substring(0, 3), "*", compare.substring(4));
            row(compare.substring(0, 3), compare.substring(4) + ", if*" + BRANCH, conditions);
        }
    }
}

// expect: i*: add=cff0db48 sub=92c98400 mul=fc243110 div=e3654678 rem=9b97a8af
// expect: i*: neg=5142705c
// expect: i2*: l=232bd756
// expect: i2*: f=14ec5b4
// expect: i2*: d=e3e9d6b7
// expect: l*: add=8dde182e sub=8ba9ece0 mul=68e4c73c div=3f81a0d5 rem=dfd84a6c
// expect: l*: neg=6eb6f6e
// expect: l2*: i=13bc8604
// expect: l2*: f=b193c5b4
// expect: l2*: d=ca648a49
// expect: f*: add=f9e95b35 sub=c7403336 mul=4371b969 div=6eeaeeb4 rem=f4c2e0b4
// expect: f*: neg=23b445b5
// expect: f2*: i=a008073e
// expect: f2*: l=91bc0400
// expect: f2*: d=4227a3e8
// expect: d*: add=1bfc6da1 sub=53191d4a mul=ef2daafc div=3eb9f728 rem=44d8c0a2
// expect: d*: neg=9d569f8e
// expect: d2*: i=14bd211d
// expect: d2*: l=851e91f
// expect: d2*: f=648849d3
// expect: i2*: b=a6c497a4 c=cd888fa4 s=cda98fa4
// expect: i*: and=ed4f4524 or=e2a19624 xor=f5525100 shl=14bea094 shr=c7e66184 ushr=6dcd6184
// expect: l*: and=cabadb1a or=84da86de xor=3c64d56c
// expect: l*: shl=830f082 shr=e098478d ushr=ad5e04eb
// expect: if*: eq=50a9de01 ne=cf7d2100 lt=6341e840 ge=bce516c1 gt=6c3b38c0 le=b3ebc641
// expect: if_icmp*: eq=b6766e11 ne=c8997ff0 lt=befebff8 ge=c0112e09 gt=99abff8 le=75752e09
// expect: *: lcmp=fb2fe100
// expect: lcmp, if*: eq=b7a63f8d ne=be52f5f4 lt=61918a7a ge=1467ab07 gt=5cc16b7a le=1937ca07
// expect: *: fcmpl=3813c7ff
// expect: fcmpl, if*: eq=1703734a ne=5ef5c237 lt=9370fd1c ge=e2883865 gt=cb84c51b le=aa747066
// expect: *: fcmpg=ae47b301
// expect: fcmpg, if*: eq=1703734a ne=5ef5c237 lt=5857079b ge=1da22de6 gt=69eba9c le=6f5a7ae5
// expect: *: dcmpl=cb1ff2cd
// expect: dcmpl, if*: eq=2d351b3f ne=3bbee901 lt=384f7b1a ge=30a48926 gt=36f6de7 le=65849659
// expect: *: dcmpg=7b8506a7
// expect: dcmpg, if*: eq=2d351b3f ne=3bbee901 lt=e01cf12d ge=88d71313 gt=5ba1f7d4 le=d520c6c
