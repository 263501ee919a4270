package io.pooltrace.agent.rewrite;

import java.util.ArrayList;
import java.util.List;
import net.bytebuddy.jar.asm.ConstantDynamic;
import net.bytebuddy.jar.asm.Handle;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/**
 * Rewrites the construction sites of one method. A site is {@code new, dup, (arguments), invokespecial}. Only the last
 * step changes: the gateway builds the pool from the arguments, and the two references to the blank object beneath it
 * are dropped. No stack map frame changes, so the class file's age does not matter.
 *
 * <p>That is only right if those two references are the only ones. Each open {@link Site} is told what every instruction
 * does to the stack, and a site that cannot vouch for this is left alone.
 */
final class SiteMethod extends MethodVisitor implements Opcodes {
    private static final String POOL = Advised.POOL;

    // The stack slots that an instruction without operands takes and gives, by opcode; '.' marks the other kinds.
    private static final String TAKEN =
            "0000000000000000..............................22222222........................."
                    + "34343333121232342242424242424242424241212232323242424.11122211122211142244"
                    + "...................121210............11..11";
    private static final String GIVEN =
            "0111111112211122..............................12121111........................."
                    + "00000000002344562121212121212121212121212121212121212.21211212212111111111"
                    + "...................000000............10..00";

    private final SiteRewriter rewriter;
    private final boolean inConstructor;

    /** Sites whose {@code new} has been passed and whose constructor call has not, outermost first. */
    private final List<Site> open = new ArrayList<>();

    private boolean calledSuper;

    SiteMethod(SiteRewriter rewriter, boolean inConstructor, MethodVisitor out) {
        super(ASM9, out);
        this.rewriter = rewriter;
        this.inConstructor = inConstructor;
    }

    @Override
    public void visitTypeInsn(int opcode, String type) {
        step(opcode == NEW ? 0 : 1, 1);
        if (opcode == NEW && type.equals(POOL)) {
            open.add(new Site());
        }
        super.visitTypeInsn(opcode, type);
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
        int sizes = Type.getArgumentsAndReturnSizes(descriptor);
        int taken = (sizes >> 2) - (opcode == INVOKESTATIC ? 1 : 0);
        boolean onPool = opcode == INVOKESPECIAL && owner.equals(POOL);
        boolean constructs = onPool && name.equals("<init>");
        Site site = constructs && !open.isEmpty() ? open.remove(open.size() - 1) : null;
        step(taken, sizes & 3);
        if (site != null && site.isSafeToConstruct(taken)) {
            super.visitMethodInsn(INVOKESTATIC, HookWriter.GATEWAY, "newPool", factoryType(descriptor), false);
            super.visitInsn(DUP_X2);
            super.visitInsn(POP);
            super.visitInsn(POP2);
            rewriter.changed = true;
            return;
        }
        boolean onSuper = onPool && site == null && rewriter.reparents;
        if (constructs && rewriter.reparents) {
            rewriter.confused |= onSuper ? !inConstructor : inConstructor && !calledSuper;
            calledSuper |= onSuper;
        }
        super.visitMethodInsn(opcode, onSuper ? SiteRewriter.OUR_POOL : owner, name, descriptor, isInterface);
    }

    /** {@code ThreadPoolExecutor::new}. A serializable one is left alone, since its class checks the target's name. */
    @Override
    public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
        int sizes = Type.getArgumentsAndReturnSizes(descriptor);
        step((sizes >> 2) - 1, sizes & 3);
        if (bootstrap.getOwner().equals("java/lang/invoke/LambdaMetafactory")
                && bootstrap.getName().equals("metafactory")
                && arguments[1] instanceof Handle target
                && target.getTag() == H_NEWINVOKESPECIAL
                && target.getOwner().equals(POOL)) {
            arguments[1] =
                    new Handle(H_INVOKESTATIC, HookWriter.GATEWAY, "newPool", factoryType(target.getDesc()), false);
            rewriter.changed = true;
        }
        super.visitInvokeDynamicInsn(name, descriptor, bootstrap, arguments);
    }

    private static String factoryType(String constructorType) {
        return constructorType.substring(0, constructorType.length() - 1) + "L" + POOL + ";";
    }

    @Override
    public void visitInsn(int opcode) {
        for (int i = 0; i < open.size(); i++) {
            Site site = open.get(i);
            if (opcode == DUP && site.isFresh()) {
                site.duplicated();
            } else {
                site.step(TAKEN.charAt(opcode) - '0', GIVEN.charAt(opcode) - '0');
            }
            if (opcode == ATHROW || (opcode >= IRETURN && opcode <= RETURN)) {
                site.flowEnds();
            }
        }
        super.visitInsn(opcode);
    }

    @Override
    public void visitIntInsn(int opcode, int operand) {
        step(opcode == NEWARRAY ? 1 : 0, 1);
        super.visitIntInsn(opcode, operand);
    }

    @Override
    public void visitVarInsn(int opcode, int slot) {
        int size = opcode == LLOAD || opcode == DLOAD || opcode == LSTORE || opcode == DSTORE ? 2 : 1;
        if (opcode <= ALOAD) {
            step(0, size);
        } else {
            step(opcode == RET ? Site.EVERYTHING : size, 0);
        }
        super.visitVarInsn(opcode, slot);
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
        int size = descriptor.equals("J") || descriptor.equals("D") ? 2 : 1;
        int holder = opcode == GETFIELD || opcode == PUTFIELD ? 1 : 0;
        boolean reads = opcode == GETFIELD || opcode == GETSTATIC;
        step(holder + (reads ? 0 : size), reads ? size : 0);
        super.visitFieldInsn(opcode, owner, name, descriptor);
    }

    @Override
    public void visitLdcInsn(Object value) {
        boolean wide = value instanceof Long
                || value instanceof Double
                || (!open.isEmpty() && value instanceof ConstantDynamic dynamic && dynamic.getSize() == 2);
        step(0, wide ? 2 : 1);
        super.visitLdcInsn(value);
    }

    @Override
    public void visitMultiANewArrayInsn(String descriptor, int dimensions) {
        step(dimensions, 1);
        super.visitMultiANewArrayInsn(descriptor, dimensions);
    }

    @Override
    public void visitJumpInsn(int opcode, Label target) {
        if (opcode == GOTO || opcode == JSR) {
            step(opcode == JSR ? Site.EVERYTHING : 0, 0);
        } else {
            step(opcode >= IF_ICMPEQ && opcode <= IF_ACMPNE ? 2 : 1, 0);
        }
        branch(opcode != GOTO, target);
        super.visitJumpInsn(opcode, target);
    }

    @Override
    public void visitTableSwitchInsn(int min, int max, Label otherwise, Label... targets) {
        switchTo(otherwise, targets);
        super.visitTableSwitchInsn(min, max, otherwise, targets);
    }

    @Override
    public void visitLookupSwitchInsn(Label otherwise, int[] keys, Label[] targets) {
        switchTo(otherwise, targets);
        super.visitLookupSwitchInsn(otherwise, keys, targets);
    }

    private void switchTo(Label otherwise, Label[] targets) {
        step(1, 0);
        for (Label target : targets) {
            branch(true, target);
        }
        branch(false, otherwise);
    }

    @Override
    public void visitLabel(Label label) {
        for (int i = 0; i < open.size(); i++) {
            open.get(i).reach(label);
        }
        super.visitLabel(label);
    }

    private void branch(boolean mayFallThrough, Label target) {
        for (int i = 0; i < open.size(); i++) {
            open.get(i).jump(target);
            if (!mayFallThrough) {
                open.get(i).flowEnds();
            }
        }
    }

    private void step(int taken, int given) {
        for (int i = 0; i < open.size(); i++) {
            open.get(i).step(taken, given);
        }
    }
}
