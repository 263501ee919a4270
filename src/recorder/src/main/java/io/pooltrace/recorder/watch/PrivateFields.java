package io.pooltrace.recorder.watch;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads references out of other classes' private fields. The agent supplies the means; without it all read as null. */
public abstract class PrivateFields {
    private static volatile @Nullable PrivateFields means;

    protected static void use(PrivateFields value) {
        means = value;
    }

    protected abstract @Nullable Object referenceIn(Object holder, Field field);

    /** Serves one look at the JVM. It remembers classes, so keeping it would keep their loaders. */
    public static final class Reader {
        private final Map<Class<?>, List<Field>> fieldsByClass = new HashMap<>();

        /** The field of that name which a class of the JDK declares, or null if there is none. */
        @Nullable
        Object ofJdk(@Nullable Object holder, String name) {
            if (holder != null) {
                for (Field field : fieldsOf(holder.getClass())) {
                    if (field.getName().equals(name)
                            && field.getDeclaringClass().getClassLoader() == null) {
                        return read(holder, field);
                    }
                }
            }
            return null;
        }

        /** The value of the first field that is declared as exactly that type. */
        @Nullable
        Object declaredAs(Object holder, Class<?> type) {
            for (Field field : fieldsOf(holder.getClass())) {
                if (field.getType() == type) {
                    return read(holder, field);
                }
            }
            return null;
        }

        /** Every object that {@code holder} refers to. */
        public List<Object> all(Object holder) {
            List<Object> values = new ArrayList<>();
            for (Field field : fieldsOf(holder.getClass())) {
                Object value = read(holder, field);
                if (value != null) {
                    values.add(value);
                }
            }
            return values;
        }

        private static @Nullable Object read(Object holder, Field field) {
            PrivateFields reader = means;
            return reader == null ? null : reader.referenceIn(holder, field);
        }

        private List<Field> fieldsOf(Class<?> type) {
            List<Field> fields = fieldsByClass.get(type);
            if (fields == null) {
                fields = new ArrayList<>();
                for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
                    addReferences(owner, fields);
                }
                fieldsByClass.put(type, fields);
            }
            return fields;
        }

        private static void addReferences(Class<?> owner, List<Field> fields) {
            try {
                for (Field field : owner.getDeclaredFields()) {
                    if (!Modifier.isStatic(field.getModifiers())
                            && !field.getType().isPrimitive()) {
                        fields.add(field);
                    }
                }
            } catch (LinkageError | SecurityException ignored) {
                // A class whose fields name a missing one stays closed to us.
            }
        }
    }
}
