package io.pooltrace.agent.rewrite;

import net.bytebuddy.jar.asm.MethodVisitor;

/**
 * A worker that is idle during an attach is parked in the old code of {@code getTask}, and takes its next task unseen.
 * The first new code that is given that task is {@code beforeExecute}. Overrides need not call the inherited one, and
 * Spring's does not, so this advice goes on every loaded pool class.
 */
final class OldWorkerAdvice extends Advice {
    static Advice create() {
        return new OldWorkerAdvice();
    }

    @Override
    MethodVisitor advise(String method, String descriptor, MethodVisitor out) {
        boolean wanted =
                method.equals("beforeExecute") && descriptor.equals("(Ljava/lang/Thread;Ljava/lang/Runnable;)V");
        return wanted ? new HookWriter(this, method, descriptor, out).onEntry("beforeTask") : out;
    }

    @Override
    String[] required() {
        return new String[0];
    }
}
