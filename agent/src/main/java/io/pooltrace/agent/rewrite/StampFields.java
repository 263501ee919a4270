package io.pooltrace.agent.rewrite;

import io.pooltrace.capture.base.JdkAccess;
import io.pooltrace.capture.stamp.ArrayStamps;
import io.pooltrace.capture.stamp.TaskFields;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.FieldVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/**
 * Adds the fields in which stamps travel. They are private, transient and synthetic, so serialisation and the libraries
 * that walk fields pass over them. A class can get them only as it loads, and must then keep them through every
 * retransformation, whoever asks for it and whether or not we still trace.
 */
final class StampFields extends ClassVisitor {
    private static final int ACCESS = Opcodes.ACC_PRIVATE | Opcodes.ACC_TRANSIENT | Opcodes.ACC_SYNTHETIC;

    private final String className;
    private boolean present;

    private StampFields(String className, ClassWriter out) {
        super(Opcodes.ASM9, out);
        this.className = className;
    }

    /** Whether a class of that name, which is {@code loaded} or else loading now, is to have any. */
    static boolean belongIn(String className, @Nullable Class<?> loaded) {
        boolean wanted = className.equals(Advised.ARRAY_QUEUE) || className.equals(Advised.SCHEDULED_TASK);
        return wanted && (loaded == null || JdkAccess.get().offset(loaded, firstField(className)) != JdkAccess.ABSENT);
    }

    private static String firstField(String className) {
        return className.equals(Advised.ARRAY_QUEUE) ? ArrayStamps.FIELD : TaskFields.TICKET;
    }

    static byte[] addTo(String className, byte[] file) {
        ClassReader reader = new ClassReader(file);
        ClassWriter writer = new ClassWriter(reader, 0);
        reader.accept(new StampFields(className, writer), 0);
        return writer.toByteArray();
    }

    /** Another agent may hand back a class file that we have changed. */
    @Override
    public FieldVisitor visitField(
            int access, String name, String descriptor, @Nullable String signature, @Nullable Object value) {
        present |= name.equals(firstField(className));
        return super.visitField(access, name, descriptor, signature, value);
    }

    @Override
    public void visitEnd() {
        if (!present && className.equals(Advised.ARRAY_QUEUE)) {
            add(ArrayStamps.FIELD, HookWriter.OBJECT);
        } else if (!present) {
            add(TaskFields.TICKET, "J");
            add(TaskFields.TIMING, "J");
            add(TaskFields.TRACE, "Ljava/lang/String;");
        }
        super.visitEnd();
    }

    private void add(String name, String descriptor) {
        super.visitField(ACCESS, name, descriptor, null, null).visitEnd();
    }
}
