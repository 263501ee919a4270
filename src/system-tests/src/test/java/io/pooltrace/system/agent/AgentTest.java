package io.pooltrace.system.agent;

import static io.pooltrace.system.harness.Json.assertFields;
import static io.pooltrace.system.harness.Json.only;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.pooltrace.system.harness.Built;
import io.pooltrace.system.harness.Result;
import io.pooltrace.system.harness.SystemTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What the agent's system tests share: small jars, and the guest program that they move from home to home. */
abstract class AgentTest extends SystemTest {
    static final String GUEST = "com.shop.agent.guest.Guest";
    static final String SUBSTITUTED = "tracing=substituted";
    static final String IN_PLACE = "tracing=in-place";

    /** The guest's class files, by their names in a jar. */
    static Map<String, byte[]> guestClasses() throws IOException {
        String folder = "com/shop/agent/guest/";
        Map<String, byte[]> files = new TreeMap<>();
        for (Path file : list(Built.fixtures().resolve(folder))) {
            files.put(folder + file.getFileName(), Files.readAllBytes(file));
        }
        return files;
    }

    /** Asserts that the guest ran as usual and was recorded, and returns the row of its subclass. */
    final JsonNode assertGuestRecorded(Result run, String plainTracing, String subclassTracing) {
        assertThat(run.succeeded().warnings()).isEmpty();
        assertThat(run.value("hooked")).isEqualTo("3");
        return only(assertThreeTasksEach(plainTracing, subclassTracing), "name", "subclass");
    }

    final List<JsonNode> assertThreeTasksEach(String plainTracing, String subclassTracing) {
        List<JsonNode> pools = pools();
        assertFields(only(pools, "name", "plain"), plainTracing, "submitted=3", "completed=3");
        assertFields(only(pools, "name", "subclass"), subclassTracing, "submitted=3", "completed=3");
        return pools;
    }

    static String whyInPlace(JsonNode pool) {
        assertFields(pool, IN_PLACE);
        return pool.path("inPlaceReason").asText();
    }
}
