package io.pooltrace.capture.probe;

import io.pooltrace.capture.stamp.Stamp;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Numbers the workers that submit tasks, so that a stamp can name its parent's worker in two bytes. */
final class ParentSlots {
    /** Changed under this object's monitor. A reader got its number through a queue, which published the entry. */
    private volatile @Nullable WorkerProbe[] workers = new WorkerProbe[16];

    /** No slot before this is free. Slot 0 stands for none. */
    private int firstFree = 1;

    /** 0 if there are too many. */
    synchronized int add(WorkerProbe worker) {
        while (firstFree < workers.length && workers[firstFree] != null) {
            firstFree++;
        }
        if (firstFree == Stamp.PARENT_SLOTS) {
            return 0;
        }
        if (firstFree == workers.length) {
            workers = Arrays.copyOf(workers, 2 * workers.length);
        }
        workers[firstFree] = worker;
        return firstFree;
    }

    synchronized void remove(int slot) {
        workers[slot] = null;
        firstFree = Math.min(firstFree, slot);
    }

    @Nullable
    WorkerProbe get(int slot) {
        @Nullable WorkerProbe[] all = workers;
        return slot < all.length ? all[slot] : null;
    }
}
