package io.pooltrace.recorder.stream;

import io.pooltrace.capture.TaskType;
import io.pooltrace.capture.base.NotInlined;
import io.pooltrace.capture.base.Sites;
import io.pooltrace.recording.TaskKind;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Numbers the kinds of task, so that a queued task's kind takes two bytes. Kind 0 is the unknown one. */
final class Kinds {
    private static final int MOST = 10_000;
    private static final String LAMBDA = "$$Lambda";

    private record Memo(Kinds owner, int number) {}

    private final Map<String, Integer> numbers = new HashMap<>();
    private TaskKind[] kinds = {TaskKind.UNKNOWN};
    private int count = 1;

    TaskKind get(int number) {
        return kinds[number];
    }

    /** {@code sample} holds the submitter's stack, if that was sampled. */
    int of(TaskType type, @Nullable Object sample) {
        if (sample == null && type.memo instanceof Memo memo && memo.owner() == this) {
            return memo.number();
        }
        return lookUp(type, sample);
    }

    @NotInlined
    private int lookUp(TaskType type, @Nullable Object sample) {
        int plain = number(typeName(type.className), null);
        type.memo = new Memo(this, plain);
        if (sample instanceof Throwable stack && count < MOST / 2) {
            return number(kinds[plain].type(), Sites.describe(Sites.applicationFrame(stack.getStackTrace())));
        }
        return plain;
    }

    private int number(String type, @Nullable String site) {
        String key = site == null ? type : type + " " + site;
        Integer known = numbers.get(key);
        if (known != null || count == MOST) {
            return known == null ? 0 : known;
        }
        if (count == kinds.length) {
            kinds = Arrays.copyOf(kinds, count * 2);
        }
        kinds[count] = new TaskKind(type, site);
        numbers.put(key, count);
        return count++;
    }

    /** Without the counter and address that the JVM gives a lambda or another hidden class. */
    static String typeName(String className) {
        int lambda = className.indexOf(LAMBDA);
        if (lambda >= 0) {
            return className.substring(0, lambda + LAMBDA.length());
        }
        int address = className.indexOf('/');
        return address < 0 ? className : className.substring(0, address);
    }

    /** {@code AbortPolicy} for the JDK's and Tomcat's nested classes, {@code Orders$1} for an anonymous one. */
    static String policyName(String className) {
        String name = typeName(className);
        name = name.substring(name.lastIndexOf('.') + 1);
        int nested = name.lastIndexOf('$') + 1;
        boolean named = nested < name.length() && Character.isLetter(name.charAt(nested)) && !name.endsWith(LAMBDA);
        return named ? name.substring(nested) : name;
    }
}
