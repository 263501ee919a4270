package io.pooltrace.recording.store;

import io.pooltrace.capture.model.Trait;
import io.pooltrace.recording.PoolInfo;
import io.pooltrace.recording.Rejection;
import io.pooltrace.recording.Settings;
import io.pooltrace.recording.TaskKind;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes the values that events and summaries share, from one restart point to the next. A text, kind or pool is
 * spelled out the first time and referred to by number afterwards. {@link FieldReader} has the matching methods.
 */
final class FieldWriter extends BitWriter {
    static final int NULL = 0;
    static final int NEW = 1;
    static final int FIRST_REFERENCE = 2;

    static final int MAX_TEXT_CHARS = 16_384;

    /** A new text borrows up to this many leading bytes from the one before, which suits numbered threads. */
    static final int MAX_SHARED_BYTES = 63;

    /** Roughly the heap that a dictionary entry takes, apart from its text. */
    static final int ENTRY_WEIGHT = 96;

    private final Map<String, Integer> texts = new HashMap<>();
    private final IdentityHashMap<Object, Integer> kinds = new IdentityHashMap<>();
    private final IdentityHashMap<Object, Integer> pools = new IdentityHashMap<>();
    private byte[] lastText = new byte[0];
    private long weight;

    /** The latest time written, and the highest task id. Others are written as differences from them. */
    long time;

    long lastTask;

    /** Roughly the heap that either side needs for its dictionaries. A restart frees it. */
    long weight() {
        return weight;
    }

    void addEntry() {
        weight += ENTRY_WEIGHT;
    }

    /** Begins a restart block. */
    void restartAt(long firstTime) {
        low(firstTime, Long.SIZE);
        time = firstTime;
    }

    void time(long value) {
        signedAmount(value - time);
        time = value;
    }

    void choice(Enum<?> value) {
        number(value.ordinal());
    }

    void text(@Nullable String text) {
        if (isNew(texts, text)) {
            literal(text);
        }
    }

    /** A text that is unlikely to come again. */
    void literal(@Nullable String text) {
        flag(text != null);
        if (text == null) {
            return;
        }
        byte[] utf8 = text.substring(0, Math.min(text.length(), MAX_TEXT_CHARS)).getBytes(StandardCharsets.UTF_8);
        int mismatch = Arrays.mismatch(utf8, lastText);
        int shared = Math.min(MAX_SHARED_BYTES, mismatch < 0 ? utf8.length : mismatch);
        number(shared);
        number(utf8.length - shared);
        for (int i = shared; i < utf8.length; i++) {
            bits(utf8[i] & 0xff, Byte.SIZE);
        }
        lastText = utf8;
        weight += utf8.length;
    }

    void kind(TaskKind kind) {
        if (isNew(kinds, kind)) {
            text(kind.type());
            text(kind.site());
        }
    }

    void pool(@Nullable PoolInfo pool) {
        if (isNew(pools, pool) && pool != null) {
            signedAmount(pool.id());
            signedAmount((long) pool.id() - pool.series());
            text(pool.name());
            text(pool.site());
            text(pool.inPlaceReason());
            text(pool.poolClass());
            text(pool.queueClass());
            signedAmount(pool.queueCapacity());
            flag(pool.has(Trait.DELAYED));
            text(pool.owner());
        }
    }

    void settings(Settings settings) {
        signedAmount(settings.core());
        signedAmount(settings.max());
        signedAmount(settings.keepAliveMicros());
        flag(settings.coreTimesOut());
        text(settings.policy());
    }

    void rejection(Rejection rejection) {
        choice(rejection.reason());
        choice(rejection.fate());
        text(rejection.policy());
        signedAmount(rejection.workers());
        signedNumber((long) rejection.workers() - rejection.busy());
        signedNumber((long) rejection.max() - rejection.workers());
        signedAmount(rejection.depth());
    }

    private <T> boolean isNew(Map<T, Integer> dictionary, @Nullable T value) {
        if (value == null) {
            number(NULL);
            return false;
        }
        Integer index = dictionary.get(value);
        if (index != null) {
            number(FIRST_REFERENCE + index);
            return false;
        }
        number(NEW);
        dictionary.put(value, dictionary.size());
        addEntry();
        return true;
    }
}
