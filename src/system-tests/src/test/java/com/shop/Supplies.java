package com.shop;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadPoolExecutor;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

/** Makes asynchronous OkHttp calls to a server of its own on loopback, and prints the answers. */
public final class Supplies {
    private static final int CALLS = 60;

    public static void main(String[] args) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
        server.createContext("/", exchange -> {
            byte[] body = ("stock of " + exchange.getRequestURI().getPath()).getBytes(UTF_8);
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();

        OkHttpClient client =
                new OkHttpClient.Builder().readTimeout(Duration.ZERO).build();
        List<CompletableFuture<String>> answers = new ArrayList<>();
        for (int item = 0; item < CALLS; item++) {
            answers.add(ask(client, "http://127.0.0.1:" + server.getAddress().getPort() + "/" + item));
        }
        answers.forEach(answer -> Script.say(answer.join()));

        ThreadPoolExecutor dispatcher = (ThreadPoolExecutor) client.dispatcher().executorService();
        Script.drain(dispatcher);
        Script.say("calls", dispatcher.getCompletedTaskCount());
        client.connectionPool().evictAll();
        server.stop(0);
    }

    private static CompletableFuture<String> ask(OkHttpClient client, String url) {
        CompletableFuture<String> answer = new CompletableFuture<>();
        client.newCall(new Request.Builder().url(url).build()).enqueue(new Callback() {
            @Override
            public void onResponse(Call call, Response response) throws IOException {
                answer.complete(response.code() + " " + response.body().string());
            }

            @Override
            public void onFailure(Call call, IOException failure) {
                answer.complete(failure.toString());
            }
        });
        return answer;
    }
}
