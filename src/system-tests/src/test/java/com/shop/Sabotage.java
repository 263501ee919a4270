package com.shop;

import static net.bytebuddy.matcher.ElementMatchers.named;

import net.bytebuddy.ByteBuddy;
import net.bytebuddy.agent.ByteBuddyAgent;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.dynamic.loading.ClassReloadingStrategy;
import net.bytebuddy.implementation.Implementation;

/** Puts a fixture's advice into the JDK's own methods, so that a fault strikes just where a test wants it. */
final class Sabotage {
    private Sabotage() {}

    static void apply(Class<?> advice, String method, Class<?>... owners) {
        ByteBuddyAgent.install();
        for (Class<?> owner : owners) {
            new ByteBuddy()
                    .with(Implementation.Context.Disabled.Factory.INSTANCE)
                    .redefine(owner)
                    .visit(Advice.to(advice).on(named(method)))
                    .make()
                    .load(null, ClassReloadingStrategy.fromInstalledAgent());
        }
    }
}
