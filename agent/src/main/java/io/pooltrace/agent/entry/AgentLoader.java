package io.pooltrace.agent.entry;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.security.AllPermission;
import java.security.Permission;
import java.security.PermissionCollection;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Holds the agent, the commands and their libraries. It sees the JDK and nothing of the application: no class, no
 * {@code logback.xml}, no service file.
 */
public final class AgentLoader extends ClassLoader {
    /** Stack frames carry it, which is how a pool that we build ourselves is told from the application's. */
    public static final String NAME = "pooltrace";

    private static final String ENTRY_PACKAGE = "io.pooltrace.agent.entry.";

    static {
        registerAsParallelCapable();
    }

    private final Archive archive;

    /** Asked for now, since a security manager that the application installs later would refuse. */
    private final ClassLoader platform = getPlatformClassLoader();

    private final ProtectionDomain domain = trustedDomain();

    /** Whether capture comes from the boot loader, as it does for the agent. The commands use the archive's copy. */
    private final boolean sharesCapture;

    public AgentLoader(File jar, boolean sharesCapture) throws IOException {
        super(NAME, null);
        this.sharesCapture = sharesCapture;
        archive = new Archive(jar);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (name.startsWith(ENTRY_PACKAGE)) {
            return Class.forName(name, false, AgentLoader.class.getClassLoader());
        }
        if (name.startsWith("java.") || (sharesCapture && name.startsWith("io.pooltrace.capture."))) {
            return platform.loadClass(name);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> type = findLoadedClass(name);
            return type != null ? type : findClass(name);
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] bytes;
        try {
            bytes = archive.read(name.replace('.', '/').concat(".class"));
        } catch (IOException unreadable) {
            throw new ClassNotFoundException(name, unreadable);
        }
        if (bytes == null) {
            return jdkClass(name);
        }
        if (name.startsWith("io.pooltrace.")) {
            defineOwnPackage(name.substring(0, name.lastIndexOf('.')));
        }
        return defineClass(name, bytes, 0, bytes.length, domain);
    }

    /** The application's policy knows nothing of our files. Having no code source keeps coverage agents off us. */
    private static ProtectionDomain trustedDomain() {
        Permission all = new AllPermission();
        PermissionCollection permissions = all.newPermissionCollection();
        permissions.add(all);
        return new ProtectionDomain(null, permissions);
    }

    /** The platform loader also hands out the classes of an application's named modules, which we must not see. */
    private Class<?> jdkClass(String name) throws ClassNotFoundException {
        Class<?> type = platform.loadClass(name);
        String module = type.getModule().getName();
        boolean ofJdk = module != null && (module.startsWith("java.") || module.startsWith("jdk."));
        if (ofJdk || name.startsWith("io.pooltrace.")) {
            return type;
        }
        throw new ClassNotFoundException(name);
    }

    private synchronized void defineOwnPackage(String name) {
        if (getDefinedPackage(name) == null) {
            definePackage(name, null, null, null, NAME, Launcher.version(), null, null);
        }
    }

    /** The content of one of our resources, or null. */
    public byte @Nullable [] read(String name) throws IOException {
        return archive.read(name);
    }

    @Override
    public @Nullable InputStream getResourceAsStream(String name) {
        byte[] bytes = resource(name);
        return bytes == null ? null : new ByteArrayInputStream(bytes);
    }

    @Override
    public @Nullable URL getResource(String name) {
        byte[] bytes = resource(name);
        return bytes == null ? null : ResourceUrl.of(name, bytes);
    }

    @Override
    public Enumeration<URL> getResources(String name) {
        URL url = getResource(name);
        return Collections.enumeration(url == null ? List.of() : List.of(url));
    }

    /** Class files are withheld. Other agents look for them to find libraries, and would instrument our Logback. */
    private byte @Nullable [] resource(String name) {
        try {
            return name.endsWith(".class") ? null : archive.read(name);
        } catch (IOException unreadable) {
            return null;
        }
    }
}
