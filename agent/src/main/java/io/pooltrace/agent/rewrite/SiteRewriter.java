package io.pooltrace.agent.rewrite;

import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/** Rewrites a class's construction sites and, if it extends the stock pool, puts ours beneath it. */
final class SiteRewriter extends ClassVisitor {
    static final String OUR_POOL = "io/pooltrace/pool/TracedPool";

    /** Whether the class gets our pool as its superclass. */
    final boolean reparents;

    boolean changed;

    /** Set if a constructor's call to its superclass could not be told from a site's. */
    boolean confused;

    private SiteRewriter(ClassWriter out, boolean reparents) {
        super(Opcodes.ASM9, out);
        this.reparents = reparents;
        this.changed = reparents;
    }

    /** The new class file, or null if there is nothing to change. */
    static byte @Nullable [] rewrite(ClassReader reader, boolean reparent) {
        ClassWriter writer = new ClassWriter(reader, 0);
        SiteRewriter rewriter = new SiteRewriter(writer, reparent);
        // The JVM ignores frames in a class older than Java 6, and ASM refuses to copy them.
        boolean frameless = reader.readUnsignedShort(ConstantPool.VERSION_OFFSET) < Opcodes.V1_6;
        reader.accept(rewriter, frameless ? ClassReader.SKIP_FRAMES : 0);
        if (rewriter.confused) {
            return rewrite(reader, false);
        }
        return rewriter.changed ? writer.toByteArray() : null;
    }

    @Override
    public void visit(int version, int access, String name, @Nullable String signature, String parent, String[] faces) {
        super.visit(version, access, name, signature, reparents ? OUR_POOL : parent, faces);
    }

    @Override
    public MethodVisitor visitMethod(
            int access, String name, String descriptor, @Nullable String signature, String @Nullable [] thrown) {
        MethodVisitor out = super.visitMethod(access, name, descriptor, signature, thrown);
        return new SiteMethod(this, name.equals("<init>"), out);
    }
}
