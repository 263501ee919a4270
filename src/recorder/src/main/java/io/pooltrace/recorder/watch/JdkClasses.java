package io.pooltrace.recorder.watch;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.BooleanSupplier;

/**
 * Initialises the JDK classes that a diagnosis needs, ahead of any trouble. A class whose initialiser meets a full heap
 * is broken for the application too, and trouble in a pool often comes with a heap that is filling.
 */
final class JdkClasses {
    /** Those with an initialiser that {@code -Xlog:class+init} shows on the watchdog's thread, on JDK 17 or 25. */
    private final Queue<String> left = new ArrayDeque<>(List.of("""
            java.lang.StrictMath
            java.lang.invoke.InnerClassLambdaMetafactory$SerializationSupport
            java.lang.invoke.MethodHandleImpl$AsVarargsCollector
            java.lang.invoke.MethodHandles$1
            java.lang.invoke.TypeConvertingMethodAdapter$1
            java.lang.invoke.TypeConvertingMethodAdapter$BoxHolder
            java.lang.management.ThreadInfo
            java.util.AbstractList$RandomAccessSpliterator
            java.util.Collections$ReverseComparator
            java.util.Collections$ReverseComparator2
            java.util.Comparators$NaturalOrderComparator
            java.util.ImmutableCollections$Access
            java.util.ImmutableCollections$SubList
            java.util.OptionalDouble
            java.util.OptionalInt
            java.util.OptionalLong
            java.util.StringJoiner
            java.util.TreeSet
            java.util.stream.DoublePipeline$StatefulOp
            java.util.stream.DoublePipeline$StatelessOp
            java.util.stream.IntPipeline$StatelessOp
            java.util.stream.LongPipeline$StatelessOp
            java.util.stream.MatchOps$MatchKind
            java.util.stream.Nodes
            java.util.stream.Nodes$DoubleSpinedNodeBuilder
            java.util.stream.Nodes$FixedNodeBuilder
            java.util.stream.Nodes$SpinedNodeBuilder
            jdk.internal.classfile.impl.BytecodeHelpers$1
            sun.management.Util
            """.split("\n")));

    /** Asks before each class, and goes on from there next time if the answer is no. Returns whether all are done. */
    boolean initialiseWhile(BooleanSupplier heapHasRoom) {
        while (!left.isEmpty() && heapHasRoom.getAsBoolean()) {
            try {
                Class.forName(left.element(), true, null);
            } catch (ClassNotFoundException | LinkageError | SecurityException ignored) {
                // Each JDK has only some of them.
            }
            left.remove();
        }
        return left.isEmpty();
    }
}
