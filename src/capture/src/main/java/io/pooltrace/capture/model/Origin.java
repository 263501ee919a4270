package io.pooltrace.capture.model;

import io.pooltrace.capture.base.Sites;
import org.jspecify.annotations.Nullable;

/** Where a pool came from and how it is traced. */
public final class Origin {
    /** The application frame that led to its construction, or null if nobody saw that. */
    public final @Nullable String site;

    /** The library class that built it for the application, if one did. */
    public final @Nullable String owner;

    /** Null for a substituted pool. */
    public final @Nullable String inPlaceReason;

    public Origin(@Nullable String site, @Nullable String owner, @Nullable String inPlaceReason) {
        this.site = site;
        this.owner = owner;
        this.inPlaceReason = inPlaceReason;
    }

    /** For a pool being constructed by the thread whose stack this is. */
    public static Origin of(StackTraceElement[] stack, @Nullable String inPlaceReason) {
        return new Origin(Sites.describe(Sites.applicationFrame(stack)), Sites.libraryClass(stack), inPlaceReason);
    }
}
