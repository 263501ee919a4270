package io.pooltrace.cli.detach;

import io.pooltrace.cli.Io;
import io.pooltrace.cli.JsonOption;
import io.pooltrace.cli.Subcommand;
import io.pooltrace.cli.live.Message;
import io.pooltrace.cli.live.Target;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Stops tracing a running JVM. */
@Command(description = "Stop tracing a running JVM, and print its run folder.")
public final class DetachCommand implements Subcommand {
    @Parameters(paramLabel = "PID", description = "The JVM's process id.")
    private String pid = "";

    @Mixin
    private JsonOption json = new JsonOption();

    @Override
    public int run(Io io) throws IOException {
        Target target = Target.of(pid);
        Message reply = target.ask("detach", new Message());
        String folder =
                reply.has("folder") ? target.fromHere(reply.text("folder")).toString() : null;
        io.note("Process " + target.pid() + " is no longer traced." + (folder == null ? " It had no pool." : ""));
        if (json.isSet()) {
            io.json(out -> {
                out.writeStartObject();
                out.writeNumberField("pid", target.pid());
                out.writeStringField("run", folder);
                out.writeEndObject();
            });
        } else if (folder != null) {
            io.println(folder);
        }
        return DONE;
    }
}
