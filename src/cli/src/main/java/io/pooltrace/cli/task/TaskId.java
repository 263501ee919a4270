package io.pooltrace.cli.task;

import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a task's id, also as pasted from the log: {@code task=1204}. */
public final class TaskId implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
        String digits = text.strip().replaceAll("^(task=|#)|[,_]", "");
        if (!digits.matches("0*[1-9]\\d{0,17}")) {
            throw new TypeConversionException(
                    "'" + text + "' is not a task id, which is the number after task= in the log");
        }
        return Long.valueOf(digits);
    }
}
