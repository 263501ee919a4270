package io.pooltrace.agent;

/**
 * Loads and verifies ASM on a second core while the main thread defines the boot classes. That is a third of our
 * start-up, and the main thread needs it right afterwards.
 */
final class Preloader implements Runnable {
    private static final String ASM = "net.bytebuddy.jar.asm.";
    private static final String REWRITE = "io.pooltrace.agent.rewrite.";

    /** In the order of need. None of them names a boot class, which may not be defined yet. */
    private static final String[] CLASSES = {
        REWRITE + "PoolAdvice",
        ASM + "ClassReader",
        ASM + "ClassWriter",
        ASM + "SymbolTable",
        ASM + "ByteVector",
        ASM + "Attribute",
        ASM + "Context",
        ASM + "FieldWriter",
        ASM + "MethodWriter",
        ASM + "AnnotationWriter",
        REWRITE + "PoolSteps",
        ASM + "Label",
        ASM + "Type",
        ASM + "Handler",
        REWRITE + "SiteRewriter",
        REWRITE + "SiteMethod",
        REWRITE + "Site"
    };

    @Override
    public void run() {
        try {
            for (String name : CLASSES) {
                Class.forName(name);
            }
        } catch (ClassNotFoundException | LinkageError | OutOfMemoryError ignored) {
            // Whoever needs the class meets the same failure, and reports it.
        }
    }
}
