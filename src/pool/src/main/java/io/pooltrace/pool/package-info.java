/**
 * Our thread pool. To its user it is a {@code ThreadPoolExecutor}; it differs in saying what it decides. In reading
 * order:
 *
 * <ol>
 *   <li>{@link io.pooltrace.pool.Admission}: where a new task goes.
 *   <li>{@code Lifecycle}: the run state and the count of workers.
 *   <li>{@code Worker}: what one thread does, and when it gives up.
 *   <li>{@code Workers}: how workers join and leave, and how the pool ends.
 *   <li>{@code Dispatcher}: tasks on their way into the queue, or out of it unrun.
 *   <li>{@code PoolFields}: the superclass's private fields, which hold all of that state.
 *   <li>{@link io.pooltrace.pool.TracedPool}: the JDK's API over those parts.
 *   <li>{@link io.pooltrace.pool.Substitution} and {@link io.pooltrace.pool.Host}: the agent's side.
 * </ol>
 *
 * <p>These classes are defined in the boot loader while the application starts, so they use no lambdas, VarHandles or
 * enum switches.
 *
 * <p>A probe contains its own faults, but the call to it can overflow a nearly full stack. Wherever an application
 * thread reports, the call therefore has a {@code catch} of its own: moving that into a helper would only add a call.
 * Workers report from the bottom of their stacks and need none.
 */
@NullMarked
package io.pooltrace.pool;

import org.jspecify.annotations.NullMarked;
