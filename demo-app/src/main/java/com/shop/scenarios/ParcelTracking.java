package com.shop.scenarios;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Asks a carrier where parcels are, over a socket with no read timeout. */
@SuppressWarnings("FutureReturnValueIgnored")
final class ParcelTracking {
    private ParcelTracking() {}

    static void play() throws IOException, InterruptedException {
        ExecutorService tracking = Executors.newFixedThreadPool(2, Staff.named("tracking"));
        try (ServerSocket carrier = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
            for (int parcel = 0; parcel < 6; parcel++) {
                tracking.submit(() -> ask(carrier));
            }
            Thread.sleep(5_000);
            System.out.println(tracking.shutdownNow().size() + " parcels were never looked up.");
        }
    }

    private static int ask(ServerSocket carrier) {
        try (Socket socket = new Socket(carrier.getInetAddress(), carrier.getLocalPort())) {
            return socket.getInputStream().read();
        } catch (IOException e) {
            return -1;
        }
    }
}
