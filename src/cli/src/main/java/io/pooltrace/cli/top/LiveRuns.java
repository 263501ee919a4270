package io.pooltrace.cli.top;

import io.pooltrace.cli.BadInput;
import io.pooltrace.cli.Run;
import io.pooltrace.cli.RunOptions;
import io.pooltrace.recording.store.Recording;
import io.pooltrace.recording.store.RecordingException;
import io.pooltrace.recording.store.Runs;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the run that a process is recording, without touching the process. */
final class LiveRuns {
    private static final Pattern DIR_OPTION = Pattern.compile("(?:-javaagent:.*[=,]|-Dpooltrace\\.)dir=([^,]+).*");

    private LiveRuns() {}

    static Recording of(long pid) {
        List<Recording> found = new ArrayList<>();
        for (Path dir : likelyDirs(pid)) {
            growingIn(dir).stream().filter(run -> run.info().pid() == pid).forEach(found::add);
        }
        // The process's own files come last and so win: a folder shared between containers can repeat a PID.
        lockedFolders(pid).forEach(folder -> found.addAll(growingIn(folder)));
        if (!found.isEmpty()) {
            return found.get(found.size() - 1);
        } else if (ProcessHandle.of(pid).isEmpty()) {
            throw new BadInput("there is no process " + pid + " and no folder of that name");
        }
        throw new BadInput("found no live run of process " + pid + ". If it is not traced, run `pooltrace attach " + pid
                + "`; if it is, it has no pool yet or is another user's");
    }

    private static List<Recording> growingIn(Path dir) {
        try {
            return Runs.list(dir).stream().filter(Run::isGrowing).toList();
        } catch (RecordingException e) {
            return List.of();
        }
    }

    private static List<Path> likelyDirs(long pid) {
        List<Path> dirs = new ArrayList<>(List.of(Path.of(RunOptions.DEFAULT_DIR)));
        String[] arguments = ProcessHandle.of(pid)
                .flatMap(process -> process.info().arguments())
                .orElse(new String[0]);
        for (String argument : arguments) {
            Matcher option = DIR_OPTION.matcher(argument);
            if (option.matches()) {
                dirs.add(Path.of(option.group(1).strip()));
            }
        }
        return dirs;
    }

    /** On Linux, wherever its options or an attach put the run, and from outside its container too. */
    private static List<Path> lockedFolders(long pid) {
        Path process = Path.of("/proc", Long.toString(pid));
        List<Path> folders = new ArrayList<>();
        try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(process.resolve("fd"))) {
            for (Path descriptor : descriptors) {
                try {
                    Path file = Files.readSymbolicLink(descriptor);
                    if (file.endsWith("run.lock")) {
                        boolean sameView = Files.exists(file) && Files.isSameFile(file, descriptor);
                        folders.add((sameView ? file : Path.of(process + "/root" + file)).resolveSibling(""));
                    }
                } catch (IOException ignored) {
                    // The process closed it meanwhile.
                }
            }
        } catch (IOException ignored) {
            // Not Linux, or not our process.
        }
        return folders;
    }
}
