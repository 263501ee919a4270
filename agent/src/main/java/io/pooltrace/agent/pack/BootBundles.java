package io.pooltrace.agent.pack;

import io.pooltrace.agent.Jdk;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import net.bytebuddy.jar.asm.ClassReader;

/**
 * Gathers the classes that the agent defines in the boot loader. That loader cannot look for them when it needs them, so
 * each bundle is defined whole, supertypes first. A bundle is a row of class files, each after its 32-bit length.
 */
final class BootBundles {
    private static final String GATEWAY_SOURCE = "io/pooltrace/boot/Gateway";

    private BootBundles() {}

    /** Capture and the pool also stay in {@code files}, for the commands, whose JVM defines no bundle. */
    static void addTo(Map<String, byte[]> files) {
        byte[] gateway = Objects.requireNonNull(files.remove(GATEWAY_SOURCE + ".class"));
        files.keySet().removeIf(name -> name.matches("io/pooltrace/boot/(Hook|StandIn|ContainerStub)\\.class"));
        Map<String, byte[]> substitution = classesUnder(files, "io/pooltrace/pool/", "io/pooltrace/boot/substitute/");
        files.keySet().removeIf(name -> name.startsWith("io/pooltrace/boot/substitute/"));
        Map<String, byte[]> core = classesUnder(files, "io/pooltrace/capture/", "io/pooltrace/boot/");
        files.keySet().removeIf(name -> name.startsWith("io/pooltrace/boot/"));

        List<byte[]> hookClasses = new ArrayList<>(core.values());
        hookClasses.addAll(substitution.values());
        core.put(GATEWAY_SOURCE, GatewayWriter.write(gateway, hookClasses));
        files.put(Jdk.CORE_CLASSES, bundle(core));
        files.put(Jdk.SUBSTITUTION_CLASSES, bundle(substitution));
    }

    private static Map<String, byte[]> classesUnder(Map<String, byte[]> files, String first, String second) {
        Map<String, byte[]> classes = new LinkedHashMap<>();
        files.forEach((name, content) -> {
            if (name.endsWith(".class") && (name.startsWith(first) || name.startsWith(second))) {
                classes.put(new ClassReader(content).getClassName(), content);
            }
        });
        return classes;
    }

    private static byte[] bundle(Map<String, byte[]> classes) {
        ByteArrayOutputStream bundle = new ByteArrayOutputStream();
        for (String name : List.copyOf(classes.keySet())) {
            move(name, classes, bundle);
        }
        return bundle.toByteArray();
    }

    private static void move(String name, Map<String, byte[]> classes, ByteArrayOutputStream bundle) {
        byte[] content = classes.remove(name);
        if (content == null) {
            return;
        }
        ClassReader reader = new ClassReader(content);
        move(reader.getSuperName(), classes, bundle);
        for (String implemented : reader.getInterfaces()) {
            move(implemented, classes, bundle);
        }
        bundle.writeBytes(
                ByteBuffer.allocate(Integer.BYTES).putInt(content.length).array());
        bundle.writeBytes(content);
    }
}
