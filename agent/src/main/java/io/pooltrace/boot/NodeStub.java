package io.pooltrace.boot;

import org.jspecify.annotations.Nullable;

/** Lets {@link StampedNode} compile. The build renames it to {@code LinkedBlockingQueue.Node}. */
class NodeStub {
    @Nullable
    Object item;

    NodeStub(@Nullable Object item) {
        this.item = item;
    }
}
