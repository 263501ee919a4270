package io.pooltrace.capture.model;

import io.pooltrace.capture.base.Sites;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where a pool came from and how it is traced. */
public final class Origin {
    /** Threads race on it, which at worst leaves an origin unshared. */
    private static final @Nullable Origin[] RECENT = new Origin[64];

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

    /** This or an equal one from a moment ago, since a site can build a great many pools. */
    public Origin shared() {
        int slot = Objects.hashCode(site) & (RECENT.length - 1);
        Origin recent = RECENT[slot];
        if (recent != null
                && Objects.equals(site, recent.site)
                && Objects.equals(owner, recent.owner)
                && Objects.equals(inPlaceReason, recent.inPlaceReason)) {
            return recent;
        }
        RECENT[slot] = this;
        return this;
    }

    /** For a pool being constructed by the thread whose stack this is. */
    public static Origin of(StackTraceElement[] stack, @Nullable String inPlaceReason) {
        return new Origin(Sites.describe(Sites.applicationFrame(stack)), Sites.libraryClass(stack), inPlaceReason);
    }
}
