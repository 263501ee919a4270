/**
 * A task's {@link io.pooltrace.capture.stamp.Stamp} travels with it from its submission to its start, so that nobody has
 * to work out which start belongs to which submission. {@link io.pooltrace.capture.stamp.QueueProbe} picks its place:
 *
 * <table>
 *   <caption>Where a stamp travels</caption>
 *   <tr><td>{@code LinkedBlockingQueue}<td>in the task's node, which for a pool's task is of a subclass
 *   <tr><td>{@code ArrayBlockingQueue}<td>in {@link io.pooltrace.capture.stamp.ArrayStamps}, at the task's index
 *   <tr><td>a scheduled pool<td>in fields added to the JDK's task: {@link io.pooltrace.capture.stamp.TaskFields}
 *   <tr><td>anything else<td>in a {@link io.pooltrace.capture.stamp.StampTable}, by the task's identity
 * </table>
 *
 * <p>In the first three the queue's own lock publishes it along with the task.
 */
@NullMarked
package io.pooltrace.capture.stamp;

import org.jspecify.annotations.NullMarked;
