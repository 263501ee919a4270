package io.pooltrace.recorder.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogFileTest {
    @TempDir
    Path dir;

    @Test
    void rotatesWithinItsCapAndKeepsTheNewestLinesWhole() throws IOException {
        Path folder = dir.resolve("run");
        StringBuilder written = new StringBuilder();
        Random random = new Random(1);
        try (LogFile file = new LogFile(folder, 20_000)) {
            for (int i = 0; i < 3_000; i++) {
                String line = "line " + i + " of the log " + random.nextInt() + "\n";
                written.append(line);
                file.write(line.getBytes(UTF_8));
                assertThat(Arrays.stream(folder.toFile().listFiles())
                                .mapToLong(File::length)
                                .sum())
                        .isLessThanOrEqualTo(20_000);
            }
        }
        StringBuilder kept = new StringBuilder();
        for (int n = 1; n < 100; n++) {
            Path archive = folder.resolve("pools." + n + ".log.gz");
            if (Files.exists(archive)) {
                assertThat(permissions(archive)).isEqualTo("rw-------");
                try (InputStream in = new GZIPInputStream(Files.newInputStream(archive))) {
                    kept.append(new String(in.readAllBytes(), UTF_8));
                }
            }
        }
        kept.append(Files.readString(folder.resolve("pools.log")));
        assertThat(kept).startsWith("line ").hasSizeGreaterThan(15_000);
        assertThat(written).endsWith(kept);
        assertThat(folder.resolve("pools.1.log.gz")).doesNotExist();
        assertThat(permissions(folder)).isEqualTo("rwx------");
        assertThat(permissions(folder.resolve("pools.log"))).isEqualTo("rw-------");
    }

    @Test
    void goesOnAfterItsFolderIsDeletedAndAfterAFailure() throws IOException {
        Path folder = dir.resolve("run");
        Path log = folder.resolve("pools.log");
        try (LogFile file = new LogFile(folder, 1 << 20)) {
            file.write("one\n".getBytes(UTF_8));
            Files.delete(log);
            Files.delete(folder);
            Files.createFile(folder);
            file.write("dropped\n".getBytes(UTF_8));
            assertThat(file.takeGap()).isFalse();
            Files.delete(folder);
            file.write("two\n".getBytes(UTF_8));
            assertThat(file.takeGap()).isTrue();
            assertThat(file.takeGap()).isFalse();
        }
        assertThat(log).hasContent("two");
    }

    private static String permissions(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }
}
