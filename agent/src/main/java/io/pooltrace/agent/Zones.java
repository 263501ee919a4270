package io.pooltrace.agent;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.TimeZone;

/**
 * Finds the JVM's time zone without settling it. The first call of {@code TimeZone.getDefault} does that for good, and
 * an application may set {@code user.timezone} after it has built its first pool.
 */
final class Zones {
    private Zones() {}

    static TimeZone current(Jdk jdk) {
        try {
            jdk.open("java.util");
            Field settled = TimeZone.class.getDeclaredField("defaultTimeZone");
            settled.setAccessible(true);
            if (settled.get(null) != null) {
                return TimeZone.getDefault();
            }
            String id = System.getProperty("user.timezone", "");
            if (id.isEmpty()) {
                Method ofMachine = TimeZone.class.getDeclaredMethod("getSystemTimeZoneID", String.class);
                ofMachine.setAccessible(true);
                id = (String) ofMachine.invoke(null, System.getProperty("java.home"));
            }
            return TimeZone.getTimeZone(id == null ? "UTC" : id);
        } catch (ReflectiveOperationException changed) {
            // Every time that we print carries its offset, so it is still right.
            return TimeZone.getTimeZone("UTC");
        }
    }
}
