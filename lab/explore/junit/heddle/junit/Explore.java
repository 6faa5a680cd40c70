package heddle.junit;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * A test that Heddle runs under many schedules, in a process of its own. It fails with the explorer's report.
 *
 * <p>Each schedule runs the class's {@code @BeforeAll}, {@code @BeforeEach}, {@code @AfterEach} and {@code @AfterAll}
 * methods around it. None of these, nor the constructor, may have parameters.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@Test
@ExtendWith(ExploreExtension.class)
public @interface Explore {
    /** The keys of {@code -Xexplore}, as in {@code "time=2s,memory=weak"}. */
    String value() default "";

    /** Whether a data race fails the test too. */
    boolean races() default false;

    /** More options for the VM. Assertions are on already. */
    String[] options() default {};
}
