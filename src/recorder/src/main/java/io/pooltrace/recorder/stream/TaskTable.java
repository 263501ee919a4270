package io.pooltrace.recorder.stream;

import io.pooltrace.capture.base.NotInlined;
import io.pooltrace.recording.Task;
import org.jspecify.annotations.Nullable;

/**
 * Submissions in order of arrival, found by their tasks' identity hashes, oldest first.
 *
 * <p>Entries are numbered from {@link #head} up to {@link #tail} and lie in pages. Each is three longs: link and hash;
 * time and kind; id and parent slot. A hash of 0 marks a hole. A first-in, first-out queue is served from the head,
 * with no hashing. An index is built only once searching has cost more than building one would: each bucket is a ring
 * of links, entered at its newest entry.
 */
final class TaskTable {
    static final int ABSENT = -1;

    private static final int ENTRIES = PageStore.ENTRIES;
    private static final int WIDTH = PageStore.LONGS_AN_ENTRY;
    private static final int KIND_BITS = 16;
    private static final int SLOT_BITS = 16;
    static final int MOST_SLOTS = 1 << SLOT_BITS;

    /** So near the head, closing a gap is cheaper than leaving a hole. */
    private static final int NEAR = 32;

    /** Numbers are reset before they come near overflow. */
    private static final int RENUMBER_AT = 1 << 30;

    private static final PageStore.Page[] NO_PAGES = {};

    private final PageStore store;
    private PageStore.@Nullable Page[] pages = NO_PAGES;
    private int head;
    private int tail;
    private int size;
    private long searched;
    private int @Nullable [] buckets;

    // The two ends of the table are held strongly, so that a first-in, first-out queue never looks a page up.
    private long @Nullable [] headEntries;
    private long @Nullable [] tailEntries;

    /** Whether any entry may have a trace id. */
    private boolean traced;

    /** Stands in for a page that the JVM took back. */
    private long @Nullable [] blank;

    TaskTable(PageStore store) {
        this.store = store;
    }

    int size() {
        return size;
    }

    /** Whether the JVM has taken pages back, in which case the table must be cleared. */
    boolean isDamaged() {
        return blank != null;
    }

    /** False if there is no room. */
    boolean add(int hash, Queued task) {
        if ((tail & (ENTRIES - 1)) == 0 && !openPage()) {
            return false;
        }
        int entry = tail++;
        long[] page = tailEntries;
        if (page == null) {
            page = tailEntries = entries(entry);
        }
        write(page, entry, hash, task.micros, task.id, task);
        if (task.trace != null || traced) {
            traced = true;
            store.setTrace(page(entry), entry % ENTRIES, task.trace);
        }
        size++;
        if (buckets != null) {
            if (size > buckets.length * 2) {
                buildIndex();
            } else {
                link(buckets, entry);
            }
        }
        return true;
    }

    /**
     * Adds the tasks that follow {@code last}, which was added just now, for as long as that takes no new page, link or
     * trace id. Gives the index of the first one left.
     */
    @NotInlined
    int fillPage(int[] hashes, long[] micros, int from, int to, Queued last) {
        long[] page = tailEntries;
        if (page == null || traced || buckets != null) {
            return from;
        }
        int count = Math.min(to - from, -tail & (ENTRIES - 1));
        for (int i = 0; i < count; i++) {
            write(page, tail + i, hashes[from + i], micros[from + i], last.id + 1 + i, last);
        }
        tail += count;
        size += count;
        return from + count;
    }

    private static void write(long[] page, int entry, int hash, long micros, long id, Queued labels) {
        int at = offset(entry);
        page[at] = hash & 0xffffffffL;
        page[at + 1] = micros << KIND_BITS | labels.kind;
        page[at + 2] = id << SLOT_BITS | labels.parentSlot;
    }

    @NotInlined
    private boolean openPage() {
        tailEntries = null;
        if (tail - head > size + size / 4 + 4 * ENTRIES || tail >= RENUMBER_AT) {
            compact();
            if (tail % ENTRIES != 0) {
                return true;
            }
        }
        PageStore.Page page = store.take();
        if (page == null) {
            return false;
        }
        int first = head / ENTRIES;
        int next = tail / ENTRIES;
        if (next - first >= pages.length) {
            PageStore.@Nullable Page[] larger = new PageStore.Page[Math.max(2, pages.length * 2)];
            for (int i = first; i < next; i++) {
                larger[i & (larger.length - 1)] = pages[i & (pages.length - 1)];
            }
            pages = larger;
        }
        pages[next & (pages.length - 1)] = page;
        return true;
    }

    /** Closes the holes, and lowers the numbers without moving any page's place in the directory. */
    private void compact() {
        boolean indexed = buckets != null;
        headEntries = null;
        dropIndex();
        int end = head;
        for (int entry = head; entry < tail; entry++) {
            if (hashAt(entry) != 0) {
                copy(entry, end++);
            }
        }
        releasePages((end + ENTRIES - 1) / ENTRIES, (tail + ENTRIES - 1) / ENTRIES);
        int shift = head - head % (Math.max(1, pages.length) * ENTRIES);
        head -= shift;
        tail = end - shift;
        if (indexed) {
            buildIndex();
        }
    }

    /** Reads and removes the oldest entry, if it has this hash and that takes no more than moving the head. */
    boolean takeOldest(int hash, Queued into) {
        long[] page = headPage();
        if (page == null || (int) page[offset(head)] != hash) {
            return false;
        }
        read(page, head, into);
        dropPeeked(1);
        return true;
    }

    /**
     * Copies the oldest entries to the arrays, between the two indexes, and gives the index after the last. It stops at
     * the end of a page, and at any but a known task of this kind with no parent and no trace id.
     */
    @NotInlined
    int peekPlain(int kind, int[] hashes, long[] ids, long[] micros, int from, int to) {
        long[] page = headPage();
        if (page == null || traced) {
            return from;
        }
        int end = Math.min(to, from + Math.min(size, ENTRIES - (head & (ENTRIES - 1))));
        for (int i = from, at = offset(head); i < end; i++, at += WIDTH) {
            if (kindIn(page, at) != kind || slotIn(page, at) != 0 || idIn(page, at) == Task.NONE) {
                return i;
            }
            hashes[i] = (int) page[at];
            ids[i] = idIn(page, at);
            micros[i] = microsIn(page, at);
        }
        return end;
    }

    /** Removes entries that were just read from the oldest page. */
    void dropPeeked(int count) {
        size -= count;
        searched = Math.max(0, searched - count);
        advanceHead(count);
    }

    /** Null unless removing the oldest entry takes no more than moving the head. */
    private long @Nullable [] headPage() {
        if (size == 0 || buckets != null || tail - head != size) {
            return null;
        }
        if (headEntries == null) {
            headEntries = entries(head);
        }
        return headEntries;
    }

    /** No further than to the end of its page. */
    private void advanceHead(int count) {
        head += count;
        if ((head & (ENTRIES - 1)) == 0) {
            headEntries = null;
            releasePages(head / ENTRIES - 1, head / ENTRIES);
        }
    }

    int oldest() {
        return size == 0 ? ABSENT : head;
    }

    /** How many places behind the oldest entry this one is. */
    int distance(int entry) {
        return entry - head;
    }

    /** The oldest entry with this hash. */
    int find(int hash) {
        if (size == 0) {
            return ABSENT;
        }
        if (hashAt(head) == hash) {
            return head;
        }
        if (searched > 8L * size + 1024) {
            index();
        }
        if (buckets != null) {
            int newest = buckets[hash & (buckets.length - 1)] - 1;
            return newest == ABSENT ? ABSENT : searchRing(hash, newest, newest);
        }
        int entry = scan(hash, head + 1, tail);
        searched += Math.max(0, (entry == ABSENT ? tail : entry) - head - NEAR);
        return entry;
    }

    void index() {
        if (buckets == null) {
            buildIndex();
        }
    }

    /** The next younger entry with the same hash. Without an index, it looks no further than {@code reach}. */
    int twinOf(int entry, int reach) {
        int hash = hashAt(entry);
        if (buckets == null) {
            return scan(hash, entry + 1, Math.min(tail, entry + 1 + reach));
        }
        int newest = buckets[hash & (buckets.length - 1)] - 1;
        return entry == newest ? ABSENT : searchRing(hash, entry, newest);
    }

    private int scan(int hash, int from, int to) {
        for (int entry = from; entry < to; entry++) {
            if (hashAt(entry) == hash) {
                return entry;
            }
        }
        return ABSENT;
    }

    private int searchRing(int hash, int after, int newest) {
        int entry = after;
        do {
            entry = linkAt(entry);
            if (isDamaged()) {
                return ABSENT;
            }
            if (hashAt(entry) == hash) {
                return entry;
            }
        } while (entry != newest);
        return ABSENT;
    }

    void read(int entry, Queued into) {
        read(entries(entry), entry, into);
    }

    private void read(long[] page, int entry, Queued into) {
        int at = offset(entry);
        String[] traces = traced ? page(entry).traces : null;
        into.set(
                idIn(page, at),
                microsIn(page, at),
                kindIn(page, at),
                slotIn(page, at),
                traces == null ? null : traces[entry % ENTRIES]);
    }

    private static long idIn(long[] page, int at) {
        return page[at + 2] >>> SLOT_BITS;
    }

    private static long microsIn(long[] page, int at) {
        return page[at + 1] >>> KIND_BITS;
    }

    private static int kindIn(long[] page, int at) {
        return (int) page[at + 1] & ((1 << KIND_BITS) - 1);
    }

    private static int slotIn(long[] page, int at) {
        return (int) page[at + 2] & (MOST_SLOTS - 1);
    }

    long microsAt(int entry) {
        return microsIn(entries(entry), offset(entry));
    }

    /** Keeps the entry's place but forgets whose it is. */
    void anonymise(int entry) {
        entries(entry)[offset(entry) + 2] = Task.NONE;
    }

    /** An emptied table may keep its last page, so that a shallow queue does not take and return one for each task. */
    void trim() {
        if (size == 0) {
            clear();
        }
    }

    /** Entry numbers from before this call are void. */
    void remove(int entry) {
        if (buckets != null) {
            unlink(buckets, entry);
        }
        if (--size == 0) {
            clear();
            return;
        }
        if (buckets == null && entry - head <= NEAR) {
            for (int later = entry; later > head; later--) {
                copy(later - 1, later);
            }
        } else if (entry != head) {
            entries(entry)[offset(entry)] = 0;
            return;
        }
        if (searched > 0) {
            searched--;
        }
        do {
            advanceHead(1);
        } while (head < tail && hashAt(head) == 0 && !isDamaged());
    }

    void removeOldest(int count) {
        for (int i = 0; i < count && size > 0 && !isDamaged(); i++) {
            remove(head);
        }
    }

    void clear() {
        releasePages(head / ENTRIES, (tail + ENTRIES - 1) / ENTRIES);
        if (pages.length > 16) {
            pages = NO_PAGES;
        }
        dropIndex();
        head = 0;
        tail = 0;
        size = 0;
        searched = 0;
        blank = null;
        headEntries = null;
        tailEntries = null;
        traced = false;
    }

    @NotInlined
    private void releasePages(int from, int to) {
        for (int i = from; i < to; i++) {
            PageStore.Page page = pages[i & (pages.length - 1)];
            if (page != null) {
                store.giveBack(page);
                pages[i & (pages.length - 1)] = null;
            }
        }
    }

    private void copy(int from, int to) {
        System.arraycopy(entries(from), offset(from), entries(to), offset(to), WIDTH);
        String[] traces = page(from).traces;
        store.setTrace(page(to), to % ENTRIES, traces == null ? null : traces[from % ENTRIES]);
    }

    /** The index may overdraw the store, since without one each start would search the whole table. */
    private void buildIndex() {
        dropIndex();
        int[] fresh = new int[Math.max(ENTRIES, Integer.highestOneBit(size))];
        store.release(-(long) fresh.length * Integer.BYTES);
        buckets = fresh;
        for (int entry = head; entry < tail; entry++) {
            if (hashAt(entry) != 0) {
                link(fresh, entry);
            }
        }
    }

    private void dropIndex() {
        if (buckets != null) {
            store.release((long) buckets.length * Integer.BYTES);
            buckets = null;
        }
    }

    /** A bucket holds its newest entry plus one, so that 0 is an empty one. */
    private void link(int[] index, int entry) {
        int bucket = hashAt(entry) & (index.length - 1);
        int newest = index[bucket] - 1;
        if (newest == ABSENT) {
            setLink(entry, entry);
        } else {
            setLink(entry, linkAt(newest));
            setLink(newest, entry);
        }
        index[bucket] = entry + 1;
    }

    private void unlink(int[] index, int entry) {
        int bucket = hashAt(entry) & (index.length - 1);
        int newest = index[bucket] - 1;
        int before = newest;
        while (!isDamaged() && linkAt(before) != entry && !isDamaged()) {
            before = linkAt(before);
        }
        if (isDamaged()) {
            return;
        }
        setLink(before, linkAt(entry));
        if (entry == newest) {
            index[bucket] = before == entry ? 0 : before + 1;
        }
    }

    int hashAt(int entry) {
        return (int) entries(entry)[offset(entry)];
    }

    private int linkAt(int entry) {
        return (int) (entries(entry)[offset(entry)] >>> Integer.SIZE);
    }

    private void setLink(int entry, int link) {
        long[] page = entries(entry);
        page[offset(entry)] = (long) link << Integer.SIZE | (page[offset(entry)] & 0xffffffffL);
    }

    @SuppressWarnings("NullAway") // Every entry from head to tail has its page.
    private PageStore.Page page(int entry) {
        return pages[(entry >>> 6) & (pages.length - 1)];
    }

    private long[] entries(int entry) {
        PageStore.Page page = page(entry);
        long[] entries = page == null ? null : page.get();
        return entries != null ? entries : blank();
    }

    private long[] blank() {
        if (blank == null) {
            blank = new long[ENTRIES * WIDTH];
        }
        return blank;
    }

    private static int offset(int entry) {
        return (entry & (ENTRIES - 1)) * WIDTH;
    }
}
