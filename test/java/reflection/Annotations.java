// Annotations in every place, whose values come from the constant pool; and parameter names.
// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
package reflection;

import java.lang.annotation.*;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.List;
import jdk.internal.org.objectweb.asm.Opcodes;
import support.Assembly;
import support.Show;

@Annotations.Values(whole = 1L << 40, wide = 0.25, single = 0.5f, letter = 'x', kinds = ElementType.TYPE)
public class Annotations {
    static class Derived extends @Use(1) Object {}

    @Retention(RetentionPolicy.RUNTIME)
    @interface Values {
        long whole();

        double wide();

        float single();

        char letter();

        ElementType[] kinds();

        Class<?> type() default int[].class;

        Tag tag() default @Tag("nested");
    }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Tag {
        String value();
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_USE)
    @interface Use {
        int value();
    }

    @Retention(RetentionPolicy.CLASS)
    @interface Invisible {}

    record Point(int first, @Tag("component") @Use(2) int second) {}

    @Tag("field") @Invisible @Use(3) int field;

    @Tag("constructor")
    Annotations() {}

    @Tag("method")
    @Use(4) int method(int plain, @Tag("parameter") long tagged) {
        return 0;
    }

    static Parameter[] parameters(String... names) throws Exception {
        return new Assembly("public Named").method("public static run (IJ)V", code -> {
            for (String name : names) code.visitParameter(name, Opcodes.ACC_FINAL);
            code.visitInsn(Opcodes.RETURN);
        }).entry().getParameters();
    }

    public static void main(String[] args) throws Exception {
        Values values = Annotations.class.getAnnotation(Values.class);
        Show.value("values", List.of(values.whole(), values.wide(), values.single(), values.letter(), values.kinds()[0]));
        // expect: values: [1099511627776, 0.25, 0.5, x, TYPE]
        Show.value("defaults", List.of(values.type(), values.tag().value()));
        // expect: defaults: [class [I, nested]
        Show.value("superclass", Derived.class.getAnnotatedSuperclass().getAnnotation(Use.class).value());
        // expect: superclass: 1
        Show.value("field", Annotations.class.getDeclaredField("field").getAnnotations());
        // expect 17: field: [@reflection.Annotations$Tag("field")]
        // expect 21+: field: [@reflection.Annotations.Tag("field")]
        Show.value("field type", Annotations.class.getDeclaredField("field").getAnnotatedType().getAnnotation(Use.class).value());
        // expect: field type: 3
        Show.value("constructor", Annotations.class.getDeclaredConstructor().getAnnotation(Tag.class).value());
        // expect: constructor: constructor
        Method method = Annotations.class.getDeclaredMethod("method", int.class, long.class);
        Show.value("method", List.of(method.getAnnotation(Tag.class).value(), method.getAnnotatedReturnType().getAnnotation(Use.class).value()));
        // expect: method: [method, 4]
        Show.value("parameters", method.getParameterAnnotations());
        // expect 17: parameters: [[], [@reflection.Annotations$Tag("parameter")]]
        // expect 21+: parameters: [[], [@reflection.Annotations.Tag("parameter")]]
        var component = Point.class.getRecordComponents()[1];
        Show.value("component", List.of(component.getAnnotation(Tag.class).value(), component.getAnnotatedType().getAnnotation(Use.class).value()));
        // expect: component: [component, 2]
        Show.value("none", List.of(int.class.getAnnotations().length, int[].class.getAnnotations().length));
        // expect: none: [0, 0]

        Show.value("named", parameters("count", null));
        // expect: named: [final int count, final long arg1]
        Show.value("unnamed", method.getParameters());
        // expect: unnamed: [int arg0, long arg1]
        Show.thrown("miscounted", () -> parameters("only"));
        // expect: miscounted: MalformedParametersException
    }
}
