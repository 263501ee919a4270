package io.pooltrace.agent.rewrite;

import java.util.ArrayList;
import java.util.List;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import org.jspecify.annotations.Nullable;

/** Hooks the steps inside a stock pool's method: the calls and field accesses at which it takes a decision. */
final class PoolSteps extends HookWriter {
    private static final String QUEUE = "java/util/concurrent/BlockingQueue";
    private static final String HANDLER = "java/util/concurrent/RejectedExecutionHandler";
    private static final String ATOMIC = "java/util/concurrent/atomic/AtomicInteger";
    private static final String TAKES_TASK = "(Ljava/lang/Object;)Z";

    private boolean submissionHooked;

    /** In {@code purge}, the variable that holds the task under the iterator. */
    private int lastStored;

    private final List<Label> finallyBlocks = new ArrayList<>();
    private boolean entersFinally;

    /** The variable in which the latest {@code finally} keeps its exception. */
    private int caught;

    PoolSteps(Advice advice, String method, String descriptor, MethodVisitor out) {
        super(advice, method, descriptor, out);
    }

    @Override
    public void visitCode() {
        super.visitCode();
        if (method.equals("getTask")) {
            returnReadyTask();
        } else if (method.equals("remove") || method.equals("purge") || method.equals("onShutdown")) {
            hook("removing", "");
        }
    }

    private void returnReadyTask() {
        loadField("ctl", "L" + ATOMIC + ";");
        mv.visitMethodInsn(INVOKEVIRTUAL, ATOMIC, "get", "()I", false);
        loadField("maximumPoolSize", "I");
        loadField("workQueue", "L" + QUEUE + ";");
        mv.visitVarInsn(ALOAD, 0);
        call("readyTask", "(IIL" + QUEUE + ";" + OBJECT + ")" + OBJECT);
        Label none = new Label();
        mv.visitInsn(DUP);
        mv.visitJumpInsn(IFNULL, none);
        mv.visitTypeInsn(CHECKCAST, "java/lang/Runnable");
        mv.visitInsn(ARETURN);
        mv.visitLabel(none);
        mv.visitFrame(F_SAME1, 0, null, 1, new Object[] {"java/lang/Object"});
        mv.visitInsn(POP);
    }

    private void loadField(String field, String type) {
        mv.visitVarInsn(ALOAD, 0);
        mv.visitFieldInsn(GETFIELD, advice.className, field, type);
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String field, String type) {
        // Not at the method's entry: another agent's advice may first swap the task for a wrapper.
        if (field.equals("ctl") && method.startsWith("execute") && !submissionHooked) {
            submissionHooked = true;
            hookWithArguments("submitting", "");
        }
        super.visitFieldInsn(opcode, owner, field, type);
        if (opcode == GETFIELD && field.equals("thread") && method.equals("addWorker")) {
            mv.visitInsn(DUP);
            hook("threadMade", OBJECT);
        } else if (opcode == GETFIELD && field.equals("firstTask") && method.equals("runWorker")) {
            mv.visitInsn(DUP);
            hook("taskTaken", OBJECT);
        } else if (opcode == PUTFIELD && method.equals("<init>") && field.equals("handler")) {
            // The last setting to be stored. The constructor's end is too late: Tomcat's starts workers first.
            hook("constructed", "");
        } else if (opcode == PUTFIELD && (method.startsWith("set") || method.equals("allowCoreThreadTimeOut"))) {
            hook("settingWritten", "");
        }
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String type, boolean isInterface) {
        if (entersFinally && caught >= 0) {
            entersFinally = false;
            // Here, at the block's first call, and not at its start, which the compiler puts under the same handler.
            mv.visitVarInsn(ALOAD, caught);
            hook("workerThrew", OBJECT);
        }
        if (replacesWithStandIn(owner, name, type)) {
            return;
        }
        boolean retires = name.equals("compareAndDecrementWorkerCount") && method.equals("getTask");
        boolean counts = name.equals("compareAndIncrementWorkerCount") && method.equals("addWorker");
        if (retires || counts) {
            mv.visitInsn(DUP_X1);
        } else if (name.equals("decorateTask")) {
            mv.visitInsn(DUP);
            call("scheduling", OF_ONE_OBJECT);
        } else if (name.equals("start") && method.equals("addWorker")) {
            // The thread is on top, whether it starts itself or its container starts it.
            mv.visitInsn(DUP);
            hookWithArguments("launching", OBJECT);
        } else if (name.equals("decrementWorkerCount") && method.equals("getTask")) {
            hook("leavingAtShutdown", "");
        } else if (name.equals("terminated")) {
            hook("terminating", "");
        }
        super.visitMethodInsn(opcode, owner, name, type, isInterface);
        if (retires || counts) {
            mv.visitInsn(DUP_X1);
            hook(retires ? "retiring" : "counting", "IZ");
        } else if (name.equals("force") && type.endsWith(")Z")) {
            // Tomcat has just built an exception further up this stack, so there is room for the call.
            mv.visitInsn(DUP);
            hook("forced", "Z");
        } else if (name.equals("remove") && owner.equals("java/util/Iterator")) {
            mv.visitVarInsn(ALOAD, 0);
            mv.visitVarInsn(ALOAD, lastStored);
            call("removed", "(" + OBJECT + OBJECT + ")V");
        }
    }

    private boolean replacesWithStandIn(String owner, String name, String type) {
        if (owner.equals(HANDLER)) {
            call(name, "(L" + HANDLER + ";" + type.substring(1));
            return true;
        }
        if (!owner.equals(QUEUE)) {
            return false;
        }
        if (name.equals("poll") && method.equals("rejectedExecution")) {
            mv.visitVarInsn(ALOAD, 2);
            call(name, "(L" + QUEUE + ";" + OBJECT + ")" + OBJECT);
            return true;
        }
        if (!type.equals(TAKES_TASK) || !(name.equals("offer") || name.equals("add") || name.equals("remove"))) {
            return false;
        }
        if (name.equals("add") && method.equals("reExecutePeriodic")) {
            mv.visitInsn(DUP);
            hook("repeating", OBJECT);
        }
        mv.visitVarInsn(ALOAD, 0);
        call(name, "(L" + QUEUE + ";" + OBJECT + OBJECT + ")Z");
        return true;
    }

    /** In {@code runWorker}, each {@code finally} sees the exception that ends the worker, wherever it came from. */
    @Override
    public void visitTryCatchBlock(Label start, Label end, Label handler, @Nullable String type) {
        if (type == null && method.equals("runWorker")) {
            finallyBlocks.add(handler);
        }
        super.visitTryCatchBlock(start, end, handler, type);
    }

    @Override
    public void visitLabel(Label label) {
        if (finallyBlocks.contains(label)) {
            entersFinally = true;
            caught = -1;
        }
        super.visitLabel(label);
    }

    @Override
    public void visitVarInsn(int opcode, int slot) {
        super.visitVarInsn(opcode, slot);
        if (opcode == ASTORE) {
            lastStored = slot;
            caught = caught < 0 ? slot : caught;
        }
    }
}
