package com.shop.agent;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;

/** An agent that has the JDK's pools, queues and futures transformed again, and hands back the bytes that it gets. */
public final class Retransformer implements ClassFileTransformer {
    /** It says this, and then how many classes it retransformed. */
    public static final String DONE = "retransformed=";

    private static final String NAMES =
            "java\\.util\\.concurrent\\.(\\w+BlockingQueue|\\w*ThreadPoolExecutor|FutureTask)(\\$[A-Z]\\w*)?";

    public static void agentmain(String options, Instrumentation instrumentation) throws UnmodifiableClassException {
        List<Class<?>> classes = new ArrayList<>();
        for (Class<?> loaded : instrumentation.getAllLoadedClasses()) {
            if (loaded.getName().matches(NAMES)) {
                classes.add(loaded);
            }
        }
        instrumentation.addTransformer(new Retransformer(), true);
        instrumentation.retransformClasses(classes.toArray(new Class<?>[0]));
        System.out.println(DONE + classes.size());
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        return old == null ? null : bytes.clone();
    }
}
