package io.pooltrace.agent.pack;

import io.pooltrace.capture.base.NotInlined;
import net.bytebuddy.jar.asm.AnnotationVisitor;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/**
 * Carries out {@link NotInlined}. HotSpot heeds its own annotation for that only in the JDK's class loaders, but it never
 * inlines a long method. So each marked one gets a tail of instructions that nothing reaches.
 */
final class InliningBarriers extends ClassVisitor {
    /** HotSpot's {@code FreqInlineSize}. */
    private static final int LONGEST_INLINED_BYTES = 325;

    private static final String MARK = Type.getDescriptor(NotInlined.class);

    private InliningBarriers(ClassVisitor out) {
        super(Opcodes.ASM9, out);
    }

    static byte[] addTo(byte[] classFile) {
        ClassWriter out = new ClassWriter(0);
        new ClassReader(classFile).accept(new InliningBarriers(out), 0);
        return out.toByteArray();
    }

    @Override
    public MethodVisitor visitMethod(
            int access, String name, String descriptor, @Nullable String signature, String @Nullable [] exceptions) {
        return new MethodVisitor(api, super.visitMethod(access, name, descriptor, signature, exceptions)) {
            private boolean marked;

            @Override
            public @Nullable AnnotationVisitor visitAnnotation(String annotation, boolean visible) {
                marked |= annotation.equals(MARK);
                return super.visitAnnotation(annotation, visible);
            }

            @Override
            public void visitMaxs(int maxStack, int maxLocals) {
                if (marked) {
                    visitFrame(Opcodes.F_FULL, 0, new Object[0], 1, new Object[] {"java/lang/Throwable"});
                    for (int i = 0; i < LONGEST_INLINED_BYTES; i++) {
                        visitInsn(Opcodes.NOP);
                    }
                    visitInsn(Opcodes.ATHROW);
                }
                super.visitMaxs(Math.max(maxStack, marked ? 1 : 0), maxLocals);
            }
        };
    }
}
