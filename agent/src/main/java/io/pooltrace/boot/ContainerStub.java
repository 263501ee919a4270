package io.pooltrace.boot;

/** Lets {@link Gateway} compile on 17. The build renames it to the JDK's {@code SharedThreadContainer}. */
abstract class ContainerStub {
    abstract void start(Thread thread);

    abstract void close();
}
