package io.pooltrace.recorder;

import io.pooltrace.capture.base.Faults;
import io.pooltrace.capture.base.Sites;
import io.pooltrace.capture.base.Texts;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Says each distinct failure of our own once, up to a limit. */
final class FaultReports {
    private static final int MOST = 20;

    private final Set<String> said = new HashSet<>();

    /** For the recorder's thread and, after waiting for that, the one that stops it. */
    synchronized @Nullable String takeNews() {
        Throwable fault = Faults.latest;
        if (fault == null) {
            return null;
        }
        boolean ofJvm = fault instanceof VirtualMachineError;
        String news =
                (ofJvm ? "some events may be missing after " : "internal error, please report it: ") + describe(fault);
        // Messages differ from one time to the next, but the place does not.
        boolean fresh = said.size() < MOST && said.add(fault.getClass().getName() + placeOf(fault));
        Faults.latest = null;
        return fresh ? news : null;
    }

    static String describe(Throwable fault) {
        return Texts.name(fault.toString()) + placeOf(fault);
    }

    private static String placeOf(Throwable fault) {
        if (fault instanceof VirtualMachineError) {
            return "";
        }
        StackTraceElement[] stack = fault.getStackTrace();
        return stack.length == 0 ? "" : " at " + Sites.describe(stack[0]);
    }
}
