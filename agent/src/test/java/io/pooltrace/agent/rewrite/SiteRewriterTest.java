package io.pooltrace.agent.rewrite;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.junit.jupiter.api.Test;

/** Shapes that no Java source gives, written as bytecode. Whatever is rewritten must pass the JVM's verifier. */
class SiteRewriterTest implements Opcodes {
    private static final String POOL = Advised.POOL;

    @Test
    void theUsualShapeIsRewritten() throws Exception {
        assertThat(sitesRewritten(site(code -> {}))).isEqualTo(1);
    }

    @Test
    void soIsOneInTheArgumentsOfAnother() throws Exception {
        Consumer<MethodVisitor> inner = site(code -> {}).andThen(code -> code.visitInsn(POP));

        assertThat(sitesRewritten(site(inner))).isEqualTo(2);
    }

    @Test
    void soIsOneWithALoopInItsArguments() throws Exception {
        assertThat(sitesRewritten(site(code -> {
                    Label again = new Label();
                    code.visitLabel(again);
                    code.visitInsn(ICONST_0);
                    code.visitJumpInsn(IFNE, again);
                })))
                .isEqualTo(1);
    }

    @Test
    void aThirdReferenceOnTheStackOrInAVariableLeavesItAlone() throws Exception {
        assertThat(sitesRewritten(site(code -> code.visitInsn(DUP)))).isZero();
        assertThat(sitesRewritten(site(code -> {
                    code.visitInsn(DUP);
                    code.visitVarInsn(ASTORE, 0);
                })))
                .isZero();
    }

    @Test
    void soDoesAJumpThatCarriesTheBlankObjectAway() throws Exception {
        Label away = new Label();
        Label back = new Label();
        Consumer<MethodVisitor> detour = code -> {
            code.visitJumpInsn(GOTO, away);
            code.visitLabel(back);
        };

        assertThat(sitesRewritten(site(detour).andThen(code -> {
                    code.visitInsn(RETURN);
                    code.visitLabel(away);
                    code.visitInsn(DUP);
                    code.visitVarInsn(ASTORE, 0);
                    code.visitJumpInsn(GOTO, back);
                })))
                .isZero();
    }

    @Test
    void soDoesAResultThatNobodyKeeps() throws Exception {
        assertThat(sitesRewritten(site(code -> code.visitInsn(POP)))).isZero();
    }

    static final class Busy extends ThreadPoolExecutor {
        Busy(int[] ints, long[] longs, double[] doubles, float single, Object any) {
            super(1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>());
            new ThreadPoolExecutor(
                            ints[0]++ + (byte) (ints[1] = ~ints.length) + (char) -single % (short) (single * 2),
                            (longs[0] > doubles[0] || single < 1 ? 1 : 2) << (any instanceof String s ? s.length() : 0),
                            (longs[0]++ ^ -longs[1] >>> ints[0]) * (long) (doubles[0] /= single) + new int[2][3].length,
                            TimeUnit.values()[(int) (float) (double) (longs[1] & 7L)],
                            new LinkedBlockingQueue<>(new long[4].length))
                    .shutdown();
        }
    }

    /** A wrong stack effect for any of these instructions would leave the site unproved. */
    @Test
    void aSubclassWithASiteFullOfArithmeticGetsBothChanges() throws Exception {
        byte[] file = SiteRewriter.rewrite(new ClassReader(Busy.class.getName()), true);

        assertThat(link(file).getSuperclass().getName()).isEqualTo("io.pooltrace.pool.TracedPool");
        assertThat(new String(file, ISO_8859_1)).contains("newPool");
    }

    @Test
    void theQuickScanFindsThePoolAndSurvivesAnyTruncation() throws IOException {
        byte[] file = Object.class
                .getResourceAsStream("/java/util/concurrent/Executors.class")
                .readAllBytes();
        byte[] other = Object.class.getResourceAsStream("/java/lang/Math.class").readAllBytes();

        assertThat(ConstantPool.namesThePool(file)).isTrue();
        for (int length = 0; length <= other.length; length++) {
            assertThat(ConstantPool.namesThePool(Arrays.copyOf(other, length))).isFalse();
        }
    }

    /** Builds a pool, with {@code meddling} between the {@code dup} and the arguments. */
    private static Consumer<MethodVisitor> site(Consumer<MethodVisitor> meddling) {
        return code -> {
            code.visitTypeInsn(NEW, POOL);
            code.visitInsn(DUP);
            meddling.accept(code);
            for (int constant : new int[] {ICONST_1, ICONST_1, LCONST_0, ACONST_NULL, ACONST_NULL}) {
                code.visitInsn(constant);
            }
            String type = "(IIJLjava/util/concurrent/TimeUnit;Ljava/util/concurrent/BlockingQueue;)V";
            code.visitMethodInsn(INVOKESPECIAL, POOL, "<init>", type, false);
        };
    }

    private static int sitesRewritten(Consumer<MethodVisitor> body) throws ReflectiveOperationException {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V1_5, ACC_PUBLIC, "Sample", null, "java/lang/Object", null);
        MethodVisitor code = writer.visitMethod(ACC_STATIC, "build", "()V", null, null);
        body.accept(code);
        code.visitInsn(RETURN);
        code.visitMaxs(0, 0);
        byte[] file = SiteRewriter.rewrite(new ClassReader(writer.toByteArray()), false);
        if (file == null) {
            return 0;
        }
        link(file);
        String drop = new String(new byte[] {DUP_X2, POP, POP2}, ISO_8859_1);
        return new String(file, ISO_8859_1).split(Pattern.quote(drop), -1).length - 1;
    }

    private static Class<?> link(byte[] file) throws ClassNotFoundException {
        var loader = new ClassLoader(SiteRewriterTest.class.getClassLoader()) {
            final Class<?> defined = defineClass(null, file, 0, file.length);
        };
        return Class.forName(loader.defined.getName(), true, loader);
    }
}
