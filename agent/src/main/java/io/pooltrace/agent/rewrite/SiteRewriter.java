package io.pooltrace.agent.rewrite;

import java.util.Set;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/** Rewrites a class's construction sites and, if it extends the stock pool, puts ours beneath it. */
final class SiteRewriter extends ClassVisitor {
    static final String OUR_POOL = "io/pooltrace/pool/TracedPool";

    /** The stock pool's private members whose content our pool does not share. */
    private static final Set<String> PRIVATES = Set.of(
            "ctl",
            "mainLock",
            "workers",
            "addWorker",
            "termination",
            "largestPoolSize",
            "completedTaskCount",
            "corePoolSize",
            "tryTerminate",
            "interruptIdleWorkers",
            "interruptWorkers",
            "ensurePrestart");

    private static final int CLASS_CONSTANT = 7;
    private static final int STRING_CONSTANT = 8;
    private static final int MEMBER_CONSTANT = 12;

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

    /** Whether the class holds the name of one of the pool's private members as a string, and may look it up. */
    static boolean reachesIntoThePool(ClassReader reader) {
        char[] buffer = new char[reader.getMaxStringLength()];
        boolean namesPrivate = false;
        boolean reflects = false;
        for (int i = 1; i < reader.getItemCount(); i++) {
            int at = reader.getItem(i);
            int tag = at == 0 ? 0 : reader.readByte(at - 1);
            if (tag == STRING_CONSTANT) {
                namesPrivate |= PRIVATES.contains(reader.readUTF8(at, buffer));
            } else if (tag == CLASS_CONSTANT) {
                reflects |= isReflection(reader.readUTF8(at, buffer));
            } else if (tag == MEMBER_CONSTANT) {
                reflects |= reader.readUTF8(at, buffer).startsWith("getDeclared");
            }
        }
        return namesPrivate && reflects;
    }

    /** The JDK's own means, and libraries' helpers such as ReflectionUtils, ReflectUtil and FieldUtils. */
    private static boolean isReflection(String className) {
        return className.contains("eflect")
                || className.endsWith("/VarHandle")
                || className.endsWith("/MethodHandle")
                || className.endsWith("/Unsafe");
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
