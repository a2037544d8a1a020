package org.eeoutbox.simulation;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells whether a node's task is within a synchronized method. */
final class Monitors {
    private static final StackWalker STACK = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    private static final ClassValue<Set<String>> SYNCHRONIZED = new ClassValue<>() {
        @Override
        protected Set<String> computeValue(Class<?> type) {
            return Stream.of(type.getDeclaredMethods())
                    .filter(method -> Modifier.isSynchronized(method.getModifiers()))
                    .map(Method::getName)
                    .collect(Collectors.toSet());
        }
    };

    private Monitors() {}

    /** It looks no further than the innermost step of the world. */
    static boolean areHeld() {
        return STACK.walk(frames -> frames.takeWhile(frame -> frame.getDeclaringClass() != World.class)
                .anyMatch(frame -> SYNCHRONIZED.get(frame.getDeclaringClass()).contains(frame.getMethodName())));
    }
}
