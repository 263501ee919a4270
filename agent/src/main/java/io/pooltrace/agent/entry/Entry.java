package io.pooltrace.agent.entry;

import java.lang.instrument.Instrumentation;

/** What the manifest names. It is compiled for Java 8, so that an older JVM gets one line and runs on. */
public final class Entry {
    private static final int JAVA_17_CLASS_VERSION = 61;
    private static final int BAD_INPUT = 2;

    private Entry() {}

    public static void premain(String options, Instrumentation instrumentation) {
        try {
            if (isSupported("the application runs untraced")) {
                Launcher.startAgent(options, instrumentation, false);
            }
        } catch (Throwable failure) {
            System.err.println("pooltrace: could not start (" + failure + "); the application runs untraced");
        }
    }

    /** A failure here goes back to whoever attached, and the JVM runs on. */
    public static void agentmain(String options, Instrumentation instrumentation) throws Exception {
        if (isSupported("nothing was attached")) {
            Launcher.startAgent(options, instrumentation, true);
        }
    }

    public static void main(String[] arguments) throws Exception {
        if (!isSupported("run it with a newer java")) {
            System.exit(BAD_INPUT);
        }
        Launcher.runCommand(arguments);
    }

    private static boolean isSupported(String otherwise) {
        String classVersion = System.getProperty("java.class.version");
        if (Integer.parseInt(classVersion.substring(0, classVersion.indexOf('.'))) >= JAVA_17_CLASS_VERSION) {
            return true;
        }
        String version = System.getProperty("java.version");
        System.err.println("pooltrace: needs Java 17 or newer, and this is " + version + "; " + otherwise);
        return false;
    }
}
