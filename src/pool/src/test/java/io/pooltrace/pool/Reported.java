package io.pooltrace.pool;

import io.pooltrace.capture.probe.RareEvent;
import io.pooltrace.capture.probe.RecordLayout;
import io.pooltrace.capture.probe.RecordReader;
import io.pooltrace.capture.probe.Session;
import java.util.ArrayList;
import java.util.List;

/** Reads what a session was told, as the recorder would. Tests ask about one pool at a time, once it is quiet. */
final class Reported {
    private final Session session;
    private final List<RecordReader> readers = new ArrayList<>();

    Reported(Session session) {
        this.session = session;
    }

    /** Those that came since the last call. */
    List<RareEvent> rareEvents() {
        List<RareEvent> events = new ArrayList<>();
        for (RareEvent event = session.rareEvents.peek(); event != null; event = session.rareEvents.peek()) {
            session.rareEvents.remove();
            session.rareEvents.release(event);
            if (event instanceof RareEvent.BufferOpened opened) {
                readers.add(opened.reader);
            }
            events.add(event);
        }
        return events;
    }

    /** The tags of the records that came since the last call, from the buffers that {@link #rareEvents} has met. */
    List<Integer> tags() {
        List<Integer> tags = new ArrayList<>();
        for (RecordReader reader : readers) {
            while (reader.next(Long.MAX_VALUE)) {
                tags.add(reader.tag());
            }
        }
        return tags;
    }

    static boolean endsTask(int tag) {
        return tag == RecordLayout.NEXT || tag == RecordLayout.FINISHED;
    }
}
