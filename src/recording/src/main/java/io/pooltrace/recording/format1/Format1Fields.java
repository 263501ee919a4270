package io.pooltrace.recording.format1;

import io.pooltrace.capture.model.ExecutorKind;
import io.pooltrace.capture.model.Fate;
import io.pooltrace.capture.model.RejectReason;
import io.pooltrace.recording.PoolInfo;
import io.pooltrace.recording.Rejection;
import io.pooltrace.recording.Settings;
import io.pooltrace.recording.TaskKind;
import io.pooltrace.recording.store.BitReader;
import io.pooltrace.recording.store.DamageException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values that events and summaries share. A text, kind or pool is spelled out where it is first used. */
final class Format1Fields extends BitReader {
    /** Well above the weight at which any writer restarts. */
    private static final long MAX_WEIGHT = 24 << 20;

    private static final int ENTRY_WEIGHT = 96;
    private static final int NULL = 0;
    private static final int NEW = 1;
    private static final int FIRST_REFERENCE = 2;
    private static final int MAX_TEXT_CHARS = 16_384;
    private static final int MAX_SHARED_BYTES = 63;

    private final List<String> texts = new ArrayList<>();
    private final List<TaskKind> kinds = new ArrayList<>();
    private final List<PoolInfo> pools = new ArrayList<>();
    private byte[] lastText = new byte[0];
    private long weight;

    long time;
    long lastTask;

    void addEntry() throws DamageException {
        addWeight(ENTRY_WEIGHT);
    }

    private void addWeight(int bytes) throws DamageException {
        weight += bytes;
        if (weight > MAX_WEIGHT) {
            throw DamageException.invalid("dictionary");
        }
    }

    void restart() throws DamageException {
        time = low(Long.SIZE);
    }

    long time() throws DamageException {
        time += signedAmount();
        return time;
    }

    String text() throws DamageException {
        return required(optionalText());
    }

    @Nullable
    String optionalText() throws DamageException {
        int reference = reference(texts);
        return reference == NEW ? define(texts, required(literal())) : lookUp(texts, reference);
    }

    @Nullable
    String literal() throws DamageException {
        if (!flag()) {
            return null;
        }
        int shared = numberUpTo(Math.min(MAX_SHARED_BYTES, lastText.length), "text");
        byte[] utf8 = Arrays.copyOf(lastText, shared + numberUpTo(3 * MAX_TEXT_CHARS, "text"));
        for (int i = shared; i < utf8.length; i++) {
            utf8[i] = (byte) bits(Byte.SIZE);
        }
        lastText = utf8;
        addWeight(utf8.length);
        return new String(utf8, StandardCharsets.UTF_8);
    }

    TaskKind kind() throws DamageException {
        int reference = reference(kinds);
        return reference == NEW
                ? define(kinds, new TaskKind(text(), optionalText()))
                : required(lookUp(kinds, reference));
    }

    PoolInfo pool() throws DamageException {
        return required(optionalPool());
    }

    @Nullable
    PoolInfo optionalPool() throws DamageException {
        int reference = reference(pools);
        if (reference != NEW) {
            return lookUp(pools, reference);
        }
        int id = signedInt();
        int series = id - signedInt();
        String name = text();
        String site = optionalText();
        String inPlaceReason = optionalText();
        String poolClass = text();
        String queueClass = text();
        int capacity = signedInt();
        ExecutorKind kind = flag()
                ? ExecutorKind.SCHEDULED
                : queueClass.startsWith("org.apache.tomcat.") ? ExecutorKind.TOMCAT : ExecutorKind.THREAD_POOL;
        return define(
                pools,
                new PoolInfo(
                        id, series, name, site, inPlaceReason, poolClass, queueClass, capacity, kind, optionalText()));
    }

    <T> T oneOf(List<T> choices) throws DamageException {
        return choices.get(numberUpTo(choices.size() - 1, "choice"));
    }

    Settings settings() throws DamageException {
        return new Settings(signedInt(), signedInt(), signedAmount(), flag(), text());
    }

    Rejection rejection() throws DamageException {
        RejectReason reason = oneOf(Ordinals.REJECT_REASONS);
        Fate fate = oneOf(Ordinals.FATES);
        String policy = text();
        int workers = signedInt();
        int busy = workers - (int) signedNumber();
        int max = workers + (int) signedNumber();
        return new Rejection(reason, fate, policy, workers, busy, max, signedInt());
    }

    static <T> T required(@Nullable T value) throws DamageException {
        if (value == null) {
            throw DamageException.invalid("reference");
        }
        return value;
    }

    private int reference(List<?> dictionary) throws DamageException {
        return numberUpTo(FIRST_REFERENCE + dictionary.size() - 1, "reference");
    }

    private <T> T define(List<T> dictionary, T value) throws DamageException {
        addEntry();
        dictionary.add(value);
        return value;
    }

    private static <T> @Nullable T lookUp(List<T> dictionary, int reference) {
        return reference == NULL ? null : dictionary.get(reference - FIRST_REFERENCE);
    }
}
