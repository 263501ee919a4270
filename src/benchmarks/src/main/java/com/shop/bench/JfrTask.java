package com.shop.bench;

import jdk.jfr.Event;
import jdk.jfr.StackTrace;

/** A task with two JFR events, one for its wait and one for its run. They have no fields and no stack traces. */
final class JfrTask implements Runnable {
    @StackTrace(false)
    static final class Waited extends Event {}

    @StackTrace(false)
    static final class Ran extends Event {}

    private final Runnable task;
    private final Waited waited = new Waited();

    JfrTask(Runnable task) {
        this.task = task;
        waited.begin();
    }

    @Override
    public void run() {
        waited.commit();
        Ran ran = new Ran();
        ran.begin();
        try {
            task.run();
        } finally {
            ran.commit();
        }
    }
}
