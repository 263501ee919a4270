package io.pooltrace.system.harness;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;

/** The client of a started {@link Built#springShop()}. An answer is its status, a space and its body. */
public final class SpringShop {
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final String address;

    /** Waits until the application is ready. */
    public SpringShop(App app) {
        address = "http://127.0.0.1:" + app.await("port=");
    }

    /** {@code headers} are names and values in turn. */
    public String get(String path, String... headers) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(address + path)).timeout(SystemTest.PATIENCE);
        if (headers.length > 0) {
            request.headers(headers);
        }
        try {
            HttpResponse<String> response = client.send(request.build(), HttpResponse.BodyHandlers.ofString());
            return response.statusCode() + " " + response.body();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssertionError(e);
        }
    }

    /** Asks for {@code prefix + 0}, {@code prefix + 1} and so on from several clients; the answers are in that order. */
    public List<String> load(String prefix, int requests, int clients) {
        ExecutorService threads = Executors.newFixedThreadPool(clients);
        try {
            List<CompletableFuture<String>> answers = IntStream.range(0, requests)
                    .mapToObj(item -> CompletableFuture.supplyAsync(() -> get(prefix + item), threads))
                    .toList();
            return answers.stream().map(CompletableFuture::join).toList();
        } finally {
            threads.shutdownNow();
        }
    }

    /** The application's own {@code submitted}, {@code rejected} and {@code completed}. */
    public JsonNode counters() {
        return Json.parse(get("/counters").substring("200 ".length()));
    }
}
