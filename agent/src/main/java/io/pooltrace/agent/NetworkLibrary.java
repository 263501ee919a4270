package io.pooltrace.agent;

import java.util.function.BooleanSupplier;
import jdk.internal.misc.Unsafe;

/** Says whether the JDK's network library is loaded, and so has read its settings, without loading it. */
final class NetworkLibrary implements BooleanSupplier {
    @Override
    public boolean getAsBoolean() {
        try {
            // Every socket and every file channel initialises this class, which loads the library.
            return !Unsafe.getUnsafe().shouldBeInitialized(Class.forName("sun.nio.ch.IOUtil", false, null));
        } catch (ClassNotFoundException renamed) {
            return false;
        }
    }
}
