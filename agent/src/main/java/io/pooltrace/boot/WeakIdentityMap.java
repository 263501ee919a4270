package io.pooltrace.boot;

import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Notes about the application's objects. It keeps no key alive, calls none of a key's methods, and reads lock-free. */
final class WeakIdentityMap<V> {
    private final ConcurrentHashMap<Key, V> values = new ConcurrentHashMap<>();
    private final ReferenceQueue<Object> collected = new ReferenceQueue<>();

    void put(Object key, V value) {
        for (Object gone = collected.poll(); gone != null; gone = collected.poll()) {
            values.remove((Key) gone);
        }
        values.put(new Key(key, collected), value);
    }

    @Nullable
    V get(Object key) {
        return values.isEmpty() ? null : values.get(new Key(key, null));
    }

    private static final class Key extends WeakReference<Object> {
        private final int hash;

        Key(Object referent, @Nullable ReferenceQueue<Object> queue) {
            super(referent, queue);
            hash = System.identityHashCode(referent);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            Object referent = get();
            return other == this || (other instanceof Key key && referent != null && key.refersTo(referent));
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }
}
