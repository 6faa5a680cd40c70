// flags: -Xbatch -XX:CompileThreshold=100
package compiler;

import java.lang.reflect.Field;

/** A final field that reflection sets after its constructor has the new value, as injection expects. */
public class FinalFields {
    static final class Settings {
        final Object name;

        Settings(Object name) { this.name = name; }
    }

    static Object afterCall(Field field) throws IllegalAccessException {
        Settings settings = new Settings("default");
        field.set(settings, "injected");
        return settings.name;
    }

    static Object onSecondTurn(Field field) throws IllegalAccessException {
        Settings settings = new Settings("default");
        Object seen = null;
        for (int turn = 0; turn < 2; turn++) {
            seen = settings.name;
            field.set(settings, "injected");
        }
        return seen;
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        Field field = Settings.class.getDeclaredField("name");
        field.setAccessible(true);
        int stale = 0;
        for (int i = 0; i < 2000; i++) {
            stale += afterCall(field) == "injected" ? 0 : 1;
            stale += onSecondTurn(field) == "injected" ? 0 : 1;
        }
        System.out.println(stale); // expect: 0
    }
}
