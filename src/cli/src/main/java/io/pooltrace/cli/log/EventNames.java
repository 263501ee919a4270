package io.pooltrace.cli.log;

import io.pooltrace.cli.BadInput;
import io.pooltrace.recording.EventType;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads the values of {@code --event}: a whole name, or any part of just one. */
final class EventNames {
    private EventNames() {}

    /** No names mean all events. */
    static Set<EventType> parse(List<String> names) {
        Set<EventType> types = EnumSet.noneOf(EventType.class);
        names.stream().filter(name -> !name.isBlank()).forEach(name -> types.add(parse(name)));
        return types.isEmpty() ? EnumSet.allOf(EventType.class) : types;
    }

    private static EventType parse(String typed) {
        String name = typed.strip().toLowerCase(Locale.ROOT).replaceAll("[_ ]", "-");
        List<EventType> all = Arrays.asList(EventType.values());
        List<EventType> near =
                all.stream().filter(type -> type.label().contains(name)).toList();
        for (EventType type : near) {
            if (near.size() == 1 || type.label().equals(name)) {
                return type;
            }
        }
        throw new BadInput(
                near.isEmpty()
                        ? "--event: no event '" + typed + "'; the events are " + labels(all)
                        : "--event: '" + typed + "' could be any of " + labels(near));
    }

    private static String labels(List<EventType> types) {
        return types.stream().map(EventType::label).collect(Collectors.joining(", "));
    }
}
