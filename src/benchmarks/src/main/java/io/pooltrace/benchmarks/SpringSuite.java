package io.pooltrace.benchmarks;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.URL;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/** A Spring Boot service, each of whose requests passes through Tomcat's pool and an {@code @Async} one. */
final class SpringSuite {
    /** No more than the connections that {@link HttpURLConnection} keeps alive. */
    private static final int CLIENTS = 4;

    private static final int TIMEOUT_MILLIS = 30_000;

    private final Bench bench;
    private final Map<Contender, URL> addresses = new EnumMap<>(Contender.class);

    SpringSuite(Bench bench) {
        this.bench = bench;
    }

    void run(List<Contender> contenders) throws IOException {
        try (Contest contest = new Contest(contenders)) {
            contest.dropLibraries();
            // One JVM differs from the next by more than the agent costs, so many rounds in a single one prove little.
            for (int fork = 0; fork < bench.forks(6); fork++) {
                runFork(contest);
            }
            contest.valueColumn("start-up ms", "start", 0);
            contest.ofStockColumn("start-up ÷ stock's", "start");
            contest.valueColumn("requests a second", "rate", 0);
            contest.ofStockColumn("throughput ÷ stock's", "rate");
            contest.valueColumn("p99 ms", "p99", 2);
            contest.ofStockColumn("p99 ÷ stock's", "p99");
            contest.ofStockColumn("CPU a request ÷ stock's", "cpu");
            contest.print("Spring Boot");
        }
    }

    private void runFork(Contest contest) throws IOException {
        contest.inTurn(contender -> start(contest, contender));
        contest.inTurn(contender -> {
            load(contender, bench.scaledSeconds(15));
            contest.jvm(contender).cpu.awaitQuiet();
        });
        for (int round = 0; round < bench.rounds(5); round++) {
            contest.inTurn(contender -> measure(contest, contender));
        }
        contest.inTurn(contender -> {
            contest.jvm(contender).terminate();
            if (contender.isOurs() && bench.pools(contest.jvm(contender)).size() < 2) {
                throw new RunFailed("it did not trace both pools");
            }
        });
    }

    /** With no sleep in the task, the processor limits throughput, and so any added cost shows. */
    private void start(Contest contest, Contender contender) throws IOException {
        String jar = bench.springShopJar().toString();
        Child shop = contest.start(
                contender, c -> bench.start(c, "-Xms512m", "-Xmx512m", "-jar", jar, "--shop.task-millis=0"));
        int port = Integer.parseInt(shop.await("port="));
        contest.note(contender, "start", shop.ageMillis());
        bench.attachIfWanted(contender, shop);
        addresses.put(
                contender, URI.create("http://127.0.0.1:" + port + "/quote/7").toURL());
        shop.cpu.awaitQuiet();
    }

    private void measure(Contest contest, Contender contender) {
        CpuClock cpu = contest.jvm(contender).cpu;
        CpuClock.Reading before = cpu.read();
        long start = System.nanoTime();
        Histogram latencies = load(contender, bench.scaledSeconds(2));
        contest.note(contender, "rate", latencies.getTotalCount() * 1e9 / (System.nanoTime() - start));
        contest.note(contender, "p99", latencies.getValueAtPercentile(99) / 1e6);
        cpu.awaitQuiet();
        contest.note(contender, "cpu", (double) cpu.read().since(before) / latencies.getTotalCount());
    }

    private Histogram load(Contender contender, Duration time) {
        URL address = Objects.requireNonNull(addresses.get(contender));
        long end = System.nanoTime() + time.toNanos();
        List<CompletableFuture<Histogram>> clients = Stream.generate(() ->
                        CompletableFuture.supplyAsync(() -> askUntil(address, end), task -> new Thread(task).start()))
                .limit(CLIENTS)
                .toList();
        Histogram all = new Histogram(3);
        try {
            clients.forEach(client -> all.add(client.join()));
        } catch (CompletionException failure) {
            throw new RunFailed(String.valueOf(failure.getCause()));
        }
        return all;
    }

    private static Histogram askUntil(URL address, long endNanos) {
        Histogram latencies = new Histogram(3);
        try {
            for (long start = System.nanoTime(); start < endNanos; start = System.nanoTime()) {
                HttpURLConnection request = (HttpURLConnection) address.openConnection(Proxy.NO_PROXY);
                request.setInstanceFollowRedirects(false);
                request.setReadTimeout(TIMEOUT_MILLIS);
                try (InputStream answer = request.getInputStream()) {
                    answer.readAllBytes();
                }
                latencies.recordValue(System.nanoTime() - start);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return latencies;
    }
}
