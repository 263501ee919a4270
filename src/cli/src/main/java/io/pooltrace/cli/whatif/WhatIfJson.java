package io.pooltrace.cli.whatif;

import com.fasterxml.jackson.core.JsonGenerator;
import io.pooltrace.analysis.whatif.Answer;
import io.pooltrace.analysis.whatif.Caveat;
import io.pooltrace.analysis.whatif.Figures;
import io.pooltrace.analysis.whatif.Recipe;
import io.pooltrace.analysis.whatif.Sizing;
import io.pooltrace.cli.pools.PoolsJson;
import io.pooltrace.recording.text.Json;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The JSON of {@code what-if}. The prediction is at the top level. */
final class WhatIfJson {
    private WhatIfJson() {}

    static void write(JsonGenerator json, Answer answer, @Nullable String tune) throws IOException {
        json.writeStartObject();
        json.writeStringField("pool", answer.pool().name());
        json.writeNumberField("id", answer.pool().series());
        json.writeNumberField("load", answer.load());
        sizing(json, answer.sizing());
        figures(json, answer.predicted());

        json.writeObjectFieldStart("recorded");
        sizing(json, answer.recordedSizing());
        figures(json, answer.recorded());
        json.writeEndObject();

        json.writeObjectFieldStart("replayed");
        json.writeBooleanField("matches", answer.isFaithful());
        figures(json, answer.replayed());
        json.writeEndObject();

        Long maxWait = answer.maxWaitMicros();
        if (maxWait != null) {
            Json.millis(json, "maxWaitMillis", maxWait);
            json.writeBooleanField("found", !answer.missesLimit());
        }
        json.writeArrayFieldStart("notes");
        for (Caveat caveat : answer.caveats()) {
            json.writeStartObject();
            json.writeStringField("id", caveat.id());
            json.writeStringField("severity", caveat.serious() ? "warning" : "note");
            json.writeStringField("text", caveat.text());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeArrayFieldStart("apply");
        for (Recipe recipe : answer.recipes()) {
            json.writeStartObject();
            json.writeStringField("where", recipe.where());
            json.writeStringField("text", String.join("\n", recipe.lines()));
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeStringField("tune", tune);
        json.writeEndObject();
    }

    private static void sizing(JsonGenerator json, Sizing sizing) throws IOException {
        json.writeNumberField("core", sizing.core());
        json.writeNumberField("max", sizing.max());
        json.writeNumberField("capacity", sizing.queue());
        Json.millis(json, "keepAliveMillis", sizing.keepAliveMicros());
    }

    private static void figures(JsonGenerator json, Figures figures) throws IOException {
        json.writeNumberField("submitted", figures.submitted());
        json.writeNumberField("rejected", figures.rejected());
        PoolsJson.percentiles(json, "waitMillis", figures.waits());
        json.writeNumberField("peakWorkers", figures.peakThreads());
        Json.number(json, "peakQueue", figures.peakQueue());
    }
}
