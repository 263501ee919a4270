package io.pooltrace.capture.base;

import static org.assertj.core.api.Assertions.assertThat;

import io.pooltrace.capture.base.IdentityTable.Entry;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class IdentityTableTest {
    private final IdentityTable<Entry<Object>> table = new IdentityTable<>();

    private static final class Untouchable {
        @Override
        public boolean equals(Object other) {
            throw new AssertionError("the application's equals was called");
        }

        @Override
        public int hashCode() {
            throw new AssertionError("the application's hashCode was called");
        }
    }

    @Test
    void theFirstEntryOfAnObjectStays() {
        Object key = new Untouchable();
        Entry<Object> first = table.add(key, new Entry<>(key));

        assertThat(table.add(key, new Entry<>(key))).isSameAs(first);
        assertThat(table.find(key)).isSameAs(first);
        assertThat(table.find(new Untouchable())).isNull();
    }

    @Test
    void liveEntriesAreFoundAfterGrowthAndTrimmingAndClearedOnesAreNot() {
        List<Object> keys = new ArrayList<>();
        for (int i = 0; i < 5000; i++) {
            Object key = new Untouchable();
            keys.add(key);
            table.add(key, new Entry<>(key));
        }
        for (int i = 0; i < keys.size(); i++) {
            if (i % 50 != 0) {
                table.find(keys.get(i)).clear();
            }
        }
        assertThat(table.all()).hasSize(100);

        table.trim();

        for (int i = 0; i < keys.size(); i++) {
            Entry<Object> entry = table.find(keys.get(i));
            assertThat(entry != null && entry.isOf(keys.get(i))).isEqualTo(i % 50 == 0);
        }
    }

    @Test
    void anObjectWhoseEntryWasClearedCanHaveAnother() {
        Object key = new Object();
        for (int i = 0; i < 1000; i++) {
            Entry<Object> entry = new Entry<>(key);
            table.add(key, entry);
            assertThat(table.find(key)).isSameAs(entry);
            entry.clear();
        }
    }
}
