/**
 * How records get from the application's threads to one reader, with no lock and within a cap.
 *
 * <p>Each thread has a {@link io.pooltrace.capture.buffer.ThreadBuffer}: a chain of chunks, each of which borrows a page
 * from the supply. A record is two words and perhaps an object. The protocol is this:
 *
 * <ul>
 *   <li>The writer fills records in and then stores the chunk's count with release. The reader loads the count with
 *       acquire. With weaker ordering it could see a count before the words.
 *   <li>The writer leaves a chunk by linking the next, and never writes to it again. So the reader loads the link
 *       before the count: a count read after a link is final, and only then may the page go to another thread.
 *   <li>An idle thread would keep its page for ever. The reader first closes the chunk, so that the next write begins
 *       another, and drops the page a second and several readings later. A write in progress is over long before; and
 *       since such a page is not used again, not even a later one could spoil another thread's records.
 *   <li>When the reader is far behind, a writer holds its full pages only softly, so that the JVM drops our events
 *       before it fails the application with an {@code OutOfMemoryError}. It counts their events first.
 * </ul>
 *
 * <p>Rare events are objects, and travel through a {@link io.pooltrace.capture.buffer.RareEventQueue} with room of its
 * own. The tests in {@code src/stress} race all of this.
 */
@NullMarked
package io.pooltrace.capture.buffer;

import org.jspecify.annotations.NullMarked;
