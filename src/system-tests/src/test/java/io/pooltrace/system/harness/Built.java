package io.pooltrace.system.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;

/** Where the build left the things under test. */
public final class Built {
    private Built() {}

    public static Path root() {
        return Path.of(System.getProperty("project.root"));
    }

    public static Path pooltrace() {
        return existing(Path.of(System.getProperty("agent.jar")));
    }

    public static Path demoApp() {
        return existing(root().resolve("demo-app/target/demo-app.jar"));
    }

    public static Path springShop() {
        return existing(root().resolve("src/spring-shop/target/spring-shop.jar"));
    }

    /** The class folder that holds the fixture programs. */
    public static Path fixtures() {
        return existing(root().resolve("src/system-tests/target/test-classes"));
    }

    /** A program of the JDK that runs the tests: {@code java}, {@code jcmd}, {@code jlink}. */
    public static Path jdkTool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name);
    }

    private static Path existing(Path path) {
        assertThat(path).as("build it with `mvn package -DskipTests`").exists();
        return path.toAbsolutePath();
    }
}
