package io.pooltrace.cli.attach;

import com.sun.tools.attach.VirtualMachine;
import com.sun.tools.attach.VirtualMachineDescriptor;
import io.pooltrace.cli.Io;
import io.pooltrace.cli.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The JVMs on this machine. It reads what they publish, and sends them nothing. */
final class JvmList {
    private static final String UNKNOWN = "unknown";

    private record Jvm(long pid, String user, String main) {}

    private JvmList() {}

    static void print(Io io, boolean asJson) throws IOException {
        List<Jvm> jvms = find();
        if (asJson) {
            io.json(json -> {
                json.writeStartArray();
                for (Jvm jvm : jvms) {
                    json.writeStartObject();
                    json.writeNumberField("pid", jvm.pid());
                    json.writeStringField("user", jvm.user());
                    json.writeStringField("main", jvm.main());
                    json.writeEndObject();
                }
                json.writeEndArray();
            });
        } else if (jvms.isEmpty()) {
            io.note("No JVM is running here. One in a container is listed when this command runs inside it.");
        } else {
            Table table = new Table().right("PID").left("USER", "MAIN");
            jvms.forEach(jvm -> table.row(jvm.pid(), jvm.user(), jvm.main()));
            table.print(io);
            io.flush();
            io.note("Trace one with `pooltrace attach PID`.");
        }
    }

    private static List<Jvm> find() {
        Map<Long, String> mains = new TreeMap<>();
        // A JVM that publishes no counters, as under -XX:+PerfDisableSharedMem, is known by its executable alone.
        ProcessHandle.allProcesses()
                .filter(process -> process.info().command().orElse("").endsWith("/java"))
                .forEach(process -> mains.put(process.pid(), UNKNOWN));
        for (VirtualMachineDescriptor jvm : VirtualMachine.list()) {
            // Arguments can hold secrets, so only the class or jar is shown.
            String main = jvm.displayName().split(" ", 2)[0];
            mains.put(Long.parseLong(jvm.id()), main.isEmpty() ? UNKNOWN : main);
        }
        mains.remove(ProcessHandle.current().pid());
        List<Jvm> jvms = new ArrayList<>();
        mains.forEach((pid, main) -> ProcessHandle.of(pid)
                .ifPresent(
                        process -> jvms.add(new Jvm(pid, process.info().user().orElse(UNKNOWN), main))));
        return jvms;
    }
}
