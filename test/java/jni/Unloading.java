package jni;

import java.net.URL;
import java.net.URLClassLoader;
import java.util.function.IntUnaryOperator;

/** A library belongs to one loader at a time, so each round shows that the last one was unloaded. */
public class Unloading {
    public static class Plugin implements IntUnaryOperator {
        static native int twice(int value);

        @Override
        public int applyAsInt(int value) {
            System.loadLibrary("Unloading");
            return twice(value);
        }
    }

    static int callInNewLoader(int value) throws Exception {
        URL classes = Unloading.class.getProtectionDomain().getCodeSource().getLocation();
        try (URLClassLoader loader = new URLClassLoader(new URL[] {classes}, null)) {
            Object plugin = loader.loadClass("jni.Unloading$Plugin").getConstructor().newInstance();
            return ((IntUnaryOperator) plugin).applyAsInt(value);
        }
    }

    public static void main(String[] args) throws Exception {
        int value = 1;
        while (value < 32) {
            try {
                value = callInNewLoader(value);
            } catch (UnsatisfiedLinkError e) {
                if (!e.getMessage().contains("another classloader")) {
                    throw e;
                }
                System.gc();
                Thread.sleep(10);
            }
        }
        System.out.println(value); // expect: 32
    }
}
