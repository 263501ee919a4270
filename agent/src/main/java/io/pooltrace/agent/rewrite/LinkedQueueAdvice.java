package io.pooltrace.agent.rewrite;

import net.bytebuddy.jar.asm.MethodVisitor;

/** Lets a {@code LinkedBlockingQueue} carry stamps: a pool's task gets a node with one, and gives it up as it leaves. */
final class LinkedQueueAdvice extends Advice {
    private static final String NODE = Advised.LINKED_QUEUE + "$Node";
    private static final String OF_NODE = "L" + NODE + ";";

    private static final String LOCK = "Ljava/util/concurrent/locks/ReentrantLock;";

    static Advice create() {
        return new LinkedQueueAdvice();
    }

    @Override
    MethodVisitor advise(String method, String descriptor, MethodVisitor out) {
        return switch (method) {
            case "offer", "put", "dequeue", "unlink", "drainTo" -> new Steps(this, method, descriptor, out);
            default -> out;
        };
    }

    @Override
    String[] required() {
        return new String[] {"head " + OF_NODE, "putLock " + LOCK, "newNode", "dequeue", "unlink", "drainTo"};
    }

    private static final class Steps extends HookWriter {
        private boolean dropsDup;

        Steps(Advice advice, String method, String descriptor, MethodVisitor out) {
            super(advice, method, descriptor, out);
        }

        @Override
        public void visitCode() {
            super.visitCode();
            if (method.equals("dequeue")) {
                mv.visitVarInsn(ALOAD, 0);
                mv.visitFieldInsn(GETFIELD, Advised.LINKED_QUEUE, "head", OF_NODE);
                mv.visitFieldInsn(GETFIELD, NODE, "next", OF_NODE);
                nodeLeaving();
            } else if (method.equals("unlink")) {
                mv.visitVarInsn(ALOAD, 1);
                nodeLeaving();
            }
        }

        @Override
        public void visitFieldInsn(int opcode, String owner, String field, String type) {
            if (opcode == GETFIELD && field.equals("item") && method.equals("drainTo")) {
                mv.visitInsn(DUP);
                nodeLeaving();
            }
            super.visitFieldInsn(opcode, owner, field, type);
        }

        private void nodeLeaving() {
            call("nodeLeaving", OF_ONE_OBJECT);
            advice.saw(method);
        }

        /** {@code new Node, dup, (item), invokespecial} becomes {@code (item), invokestatic}. */
        @Override
        public void visitTypeInsn(int opcode, String type) {
            dropsDup = opcode == NEW && type.equals(NODE);
            if (!dropsDup) {
                super.visitTypeInsn(opcode, type);
            }
        }

        @Override
        public void visitInsn(int opcode) {
            if (dropsDup && opcode != DUP) {
                throw new IllegalStateException("this version builds its nodes in another way");
            }
            if (!dropsDup) {
                super.visitInsn(opcode);
            }
            dropsDup = false;
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String type, boolean isInterface) {
            if (owner.equals(NODE) && name.equals("<init>") && type.equals(OF_ONE_OBJECT)) {
                mv.visitVarInsn(ALOAD, 0);
                mv.visitFieldInsn(GETFIELD, Advised.LINKED_QUEUE, "putLock", LOCK);
                mv.visitVarInsn(ALOAD, 0);
                call("newNode", "(" + OBJECT + OBJECT + OBJECT + ")" + OF_NODE);
            } else if (owner.equals(NODE)) {
                throw new IllegalStateException("this version has another kind of node");
            } else {
                super.visitMethodInsn(opcode, owner, name, type, isInterface);
            }
        }
    }
}
