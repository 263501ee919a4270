package com.shop.jdk;

import com.shop.Script;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;

/**
 * Prints all that a seeded series of operations shows of the JDK's queues and futures, which is the same in every run on
 * one JDK. It pauses at {@code first pause} and {@code second pause}, with elements in its queues.
 */
public final class Transcript {
    private static final int STEPS = 250;
    private static final List<String> CLASSES = List.of(
            "LinkedBlockingQueue",
            "LinkedBlockingQueue$Node",
            "ArrayBlockingQueue",
            "FutureTask",
            "ScheduledThreadPoolExecutor$ScheduledFutureTask",
            "ThreadPoolExecutor",
            "ThreadPoolExecutor$Worker");

    /** Something under test. */
    interface Exercise {
        Object step(SplittableRandom random) throws Exception;

        Object finish() throws Exception;
    }

    public static void main(String[] args) throws Exception {
        SplittableRandom random = new SplittableRandom(1907);
        List<Exercise> exercises = new ArrayList<>();
        for (boolean pooled : List.of(false, true)) {
            exercises.add(new QueueExercise(new LinkedBlockingQueue<>(), pooled));
            exercises.add(new QueueExercise(new LinkedBlockingQueue<>(6), pooled));
            exercises.add(new QueueExercise(new ArrayBlockingQueue<>(7), pooled));
            exercises.add(
                    new QueueExercise(new ArrayBlockingQueue<>(4, true, List.of(new QueueExercise.Item(0))), pooled));
        }
        exercises.add(new FutureExercise());

        steps(exercises, random);
        Script.pause("first pause");
        steps(exercises, random);
        Script.pause("second pause");
        steps(exercises, random);
        for (Exercise exercise : exercises) {
            Script.say("finished", exercise.finish());
        }
        for (String name : CLASSES) {
            describe(Class.forName("java.util.concurrent." + name));
        }
    }

    private static void steps(List<Exercise> exercises, SplittableRandom random) {
        for (int step = 0; step < STEPS; step++) {
            for (int i = 0; i < exercises.size(); i++) {
                Exercise exercise = exercises.get(i);
                Script.say("exercise " + i, outcome(() -> exercise.step(random)));
            }
        }
    }

    static Object outcome(Callable<?> operation) {
        try {
            return operation.call();
        } catch (Exception thrown) {
            return thrown.getClass().getName();
        }
    }

    /** Libraries that walk an object's fields pass over the synthetic ones. */
    private static void describe(Class<?> type) {
        Stream.of(type.getDeclaredFields())
                .filter(field -> !(field.isSynthetic() && Modifier.isPrivate(field.getModifiers())))
                .forEach(field -> Script.say("field", field));
        ObjectStreamClass form = ObjectStreamClass.lookup(type);
        if (form != null) {
            Script.say("serial form", form + " " + List.of(form.getFields()));
        }
    }

    static byte[] serialise(Object object) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(object);
        }
        return bytes.toByteArray();
    }

    static Object deserialise(byte[] bytes) throws IOException, ClassNotFoundException {
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
            return in.readObject();
        }
    }
}
