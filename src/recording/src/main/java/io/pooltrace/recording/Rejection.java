package io.pooltrace.recording;

import io.pooltrace.capture.model.Fate;
import io.pooltrace.capture.model.RejectReason;

/** The state of a pool as it rejected a task. The recorder reuses one instance while nothing in it changes. */
public record Rejection(RejectReason reason, Fate fate, String policy, int workers, int busy, int max, int depth) {}
