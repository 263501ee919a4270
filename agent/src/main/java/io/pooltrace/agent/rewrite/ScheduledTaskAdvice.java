package io.pooltrace.agent.rewrite;

import net.bytebuddy.jar.asm.MethodVisitor;

/** Tells when a periodic task's next run is due, as it puts itself back. */
final class ScheduledTaskAdvice extends Advice {
    static Advice create() {
        return new ScheduledTaskAdvice();
    }

    @Override
    MethodVisitor advise(String method, String descriptor, MethodVisitor out) {
        if (!method.equals("run")) {
            return out;
        }
        return new HookWriter(this, method, descriptor, out) {
            @Override
            public void visitMethodInsn(int opcode, String owner, String name, String type, boolean isInterface) {
                if (name.equals("reExecutePeriodic")) {
                    hook("scheduling", "");
                }
                super.visitMethodInsn(opcode, owner, name, type, isInterface);
            }
        };
    }

    @Override
    String[] required() {
        return new String[] {"time:J", "scheduling"};
    }
}
