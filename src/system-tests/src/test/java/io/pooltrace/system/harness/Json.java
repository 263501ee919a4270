package io.pooltrace.system.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.List;

/** Small queries over the commands' JSON. */
public final class Json {
    private static final ObjectMapper MAPPER =
            new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private Json() {}

    public static JsonNode parse(String text) {
        try {
            return MAPPER.readTree(text);
        } catch (JsonProcessingException e) {
            throw new AssertionError("not JSON: " + text, e);
        }
    }

    /** The objects whose {@code field} is one of {@code values}. */
    public static List<JsonNode> where(List<JsonNode> objects, String field, String... values) {
        List<String> wanted = List.of(values);
        return objects.stream()
                .filter(object -> wanted.contains(object.path(field).asText()))
                .toList();
    }

    public static JsonNode only(List<JsonNode> objects, String field, String value) {
        List<JsonNode> found = where(objects, field, value);
        assertThat(found).as(() -> field + "=" + value + " among " + objects).hasSize(1);
        return found.get(0);
    }

    /** One field of each object, as text. */
    public static List<String> column(List<JsonNode> objects, String field) {
        return objects.stream().map(object -> object.path(field).asText()).toList();
    }

    /** Asserts fields given as {@code "field=value"}. */
    public static void assertFields(JsonNode object, String... expected) {
        List<String> actual = List.of(expected).stream()
                .map(pair -> pair.substring(0, pair.indexOf('=')))
                .map(field -> field + "=" + object.path(field).asText())
                .toList();
        assertThat(actual).as(object::toString).containsExactly(expected);
    }
}
