package io.pooltrace.agent.pack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pooltrace.agent.entry.AgentLoader;
import io.pooltrace.agent.entry.Archive;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Packs our classes with two made-up libraries. What the real jar holds is a system test. */
class PackerTest {
    @TempDir
    static Path folder;

    private static File jar;

    @BeforeAll
    static void pack() throws IOException {
        // "Aa" and "BB" have the same hash code.
        Path first = library("first", "Aa");
        Path second = library("second", "BB");
        Path legal = Files.writeString(folder.resolve("legal"), "text");
        String classPath = Stream.of(Path.of("target/classes"), first, second)
                .map(Path::toString)
                .collect(Collectors.joining(File.pathSeparator));
        jar = folder.resolve("packed.jar").toFile();
        Packer.main(new String[] {jar.toString(), "1.2.3", legal.toString(), legal.toString(), classPath});
    }

    private static Path library(String name, String resource) throws IOException {
        Path root = folder.resolve(name);
        Files.writeString(
                Files.createDirectories(root.resolve("META-INF/services")).resolve("some.Service"), name);
        Files.writeString(root.resolve(resource), name);
        return root;
    }

    @Test
    void resourcesAreToldApartThoughTheirHashesCollide() throws IOException {
        try (Archive archive = new Archive(jar)) {
            assertThat(archive.read("Aa")).asString(UTF_8).isEqualTo("first");
            assertThat(archive.read("BB")).asString(UTF_8).isEqualTo("second");
            assertThat(archive.read("C#")).isNull();
        }
    }

    @Test
    void serviceFilesAreMergedAndServedAsUrls() throws IOException {
        AgentLoader loader = new AgentLoader(jar, false);

        assertThat(loader.getResources("META-INF/services/some.Service")
                        .nextElement()
                        .openStream())
                .hasContent("first\nsecond");
    }

    @Test
    void theLoaderSeesTheJdkAndNotTheApplication() throws Exception {
        AgentLoader loader = new AgentLoader(jar, false);

        assertThat(loader.loadClass("io.pooltrace.agent.options.Options").getClassLoader())
                .isSameAs(loader);
        assertThat(loader.loadClass("javax.xml.XMLConstants")).isSameAs(javax.xml.XMLConstants.class);
        assertThatThrownBy(() -> loader.loadClass(Test.class.getName())).isInstanceOf(ClassNotFoundException.class);
        assertThat(loader.getResource("META-INF/services/org.junit.platform.engine.TestEngine"))
                .isNull();
    }
}
