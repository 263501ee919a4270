package io.pooltrace.boot;

import io.pooltrace.capture.base.Sites;
import org.jspecify.annotations.Nullable;

/**
 * Spring builds an executor bean's pool after the application's {@code @Bean} method has returned, when the only
 * application frame left is {@code main}. So the bean's own site is kept for its pool.
 */
public final class SpringBeans {
    private static final WeakIdentityMap<String> SITES = new WeakIdentityMap<>();
    private static final ThreadLocal<@Nullable String> IN_PROGRESS = new ThreadLocal<>();

    private SpringBeans() {}

    @Hook
    public static void beanConstructed(Object bean) {
        String site = Sites.describe(Sites.applicationFrame(new Throwable().getStackTrace()));
        if (site != null) {
            SITES.put(bean, site);
        }
    }

    @Hook
    public static void beanInitializing(Object bean) {
        IN_PROGRESS.set(SITES.get(bean));
    }

    @Hook
    public static void beanInitialized(Object bean) {
        IN_PROGRESS.remove();
    }

    @Hook
    public static void beanInitialized(Object thrown, Object bean) {
        IN_PROGRESS.remove();
    }

    static @Nullable String siteOfBeanInProgress() {
        return IN_PROGRESS.get();
    }
}
