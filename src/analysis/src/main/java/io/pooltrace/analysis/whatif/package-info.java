/**
 * Replays one pool's recorded traffic under other settings, in virtual time. {@link TrafficReader} turns events into
 * {@link Traffic}, and {@link WhatIf} answers questions about it.
 */
@NullMarked
package io.pooltrace.analysis.whatif;

import org.jspecify.annotations.NullMarked;
