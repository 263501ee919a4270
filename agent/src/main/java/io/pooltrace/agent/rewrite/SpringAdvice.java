package io.pooltrace.agent.rewrite;

import net.bytebuddy.jar.asm.MethodVisitor;

/** Carries the site of a Spring executor or scheduler bean over to the pool that it builds later. */
final class SpringAdvice extends Advice {
    static Advice create() {
        return new SpringAdvice();
    }

    @Override
    MethodVisitor advise(String method, String descriptor, MethodVisitor out) {
        if (method.equals("initialize") && descriptor.equals("()V")) {
            return new HookWriter(this, method, descriptor, out)
                    .onEntry("beanInitializing")
                    .onReturn("beanInitialized")
                    .onThrow("beanInitialized");
        }
        if (!method.equals("<init>")) {
            return out;
        }
        return new HookWriter(this, method, descriptor, out) {
            @Override
            public void visitInsn(int opcode) {
                if (opcode == RETURN) {
                    hook("beanConstructed", "");
                }
                super.visitInsn(opcode);
            }
        };
    }

    /** Without these hooks a pool is still traced, with a less useful site. */
    @Override
    String[] required() {
        return new String[0];
    }
}
