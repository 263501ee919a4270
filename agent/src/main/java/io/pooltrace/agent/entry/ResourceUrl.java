package io.pooltrace.agent.entry;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;

/** Serves one resource of the archive to a library that insists on a URL. */
final class ResourceUrl extends URLStreamHandler {
    private final byte[] content;

    private ResourceUrl(byte[] content) {
        this.content = content;
    }

    @SuppressWarnings("deprecation") // The replacement is newer than Java 17.
    static URL of(String name, byte[] content) {
        try {
            return new URL(AgentLoader.NAME, null, -1, "/" + name, new ResourceUrl(content));
        } catch (IOException malformed) {
            throw new UncheckedIOException(malformed);
        }
    }

    @Override
    protected URLConnection openConnection(URL address) {
        return new URLConnection(address) {
            @Override
            public void connect() {}

            @Override
            public InputStream getInputStream() {
                return new ByteArrayInputStream(content);
            }
        };
    }
}
