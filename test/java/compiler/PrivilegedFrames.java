// flags: -Xbatch -XX:CompileThreshold=100
// jdk: 17-21
package compiler;

import java.security.AccessControlContext;
import java.security.AccessController;
import java.security.DomainCombiner;
import java.security.PrivilegedAction;

/** The walk for access control finds the context of a privileged call that has been compiled and inlined. */
@SuppressWarnings("removal")
public class PrivilegedFrames {
    static final AccessControlContext CONSTANT = newContext();

    static AccessControlContext newContext() {
        Object identity = new Object();
        DomainCombiner combiner = (running, assigned) -> identity == null ? assigned : running;
        return new AccessControlContext(AccessController.getContext(), combiner);
    }

    static boolean finds(AccessControlContext context) {
        PrivilegedAction<Object> action = () -> AccessController.getContext().getDomainCombiner();
        return AccessController.doPrivileged(action, context) == (context == null ? null : context.getDomainCombiner());
    }

    static boolean findsNewest() {
        PrivilegedAction<Boolean> action = () -> finds(null) & finds(newContext());
        return finds(CONSTANT) & AccessController.doPrivileged(action, newContext());
    }

    public static void main(String[] args) {
        int found = 0;
        for (int round = 0; round < 3000; round++) found += findsNewest() ? 1 : 0;
        System.out.println(found); // expect: 3000
    }
}
