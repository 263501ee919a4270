package io.pooltrace.capture.base;

import java.util.concurrent.atomic.AtomicLong;

/** A number that one thread raises for every task, and others read now and then. */
@SuppressWarnings("serial")
public class PublishedCount extends AtomicLong {
    /** On Arm a volatile store is one instruction, and HotSpot's lazy one a full fence. On x86 it is the reverse. */
    public static final boolean VOLATILE_IS_CHEAPER = "aarch64".equals(System.getProperty("os.arch"));

    public PublishedCount() {}

    /** Whoever reads this value also sees what was written before it. */
    public final void publish(long value) {
        if (VOLATILE_IS_CHEAPER) {
            set(value);
        } else {
            lazySet(value);
        }
    }
}
