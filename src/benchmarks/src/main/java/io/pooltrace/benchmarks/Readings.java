package io.pooltrace.benchmarks;

import java.util.Arrays;
import java.util.Locale;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.descriptive.rank.Percentile;

/** One reading a round. Two sets are combined round by round, so a slow spell of the machine touches both sides. */
final class Readings {
    private final double[] values;

    Readings(double... values) {
        this.values = values.clone();
    }

    Readings minus(Readings other) {
        return combine(other, (mine, theirs) -> mine - theirs);
    }

    Readings over(Readings other) {
        return combine(other, (mine, theirs) -> mine / theirs);
    }

    private Readings combine(Readings other, DoubleBinaryOperator operator) {
        if (values.length != other.values.length) {
            throw new IllegalArgumentException(values.length + " rounds cannot be paired with " + other.values.length);
        }
        return new Readings(IntStream.range(0, values.length)
                .mapToDouble(round -> operator.applyAsDouble(values[round], other.values[round]))
                .toArray());
    }

    double median() {
        return percentile(50);
    }

    boolean isMostlyPositive() {
        return percentile(25) > 0;
    }

    double sum() {
        return Arrays.stream(values).sum();
    }

    private double percentile(double percent) {
        return new Percentile()
                .withEstimationType(Percentile.EstimationType.R_7)
                .evaluate(values, percent);
    }

    /** The median alone. */
    String brief(int decimals) {
        return number(median(), decimals);
    }

    /** The median and, if there is more than one round, the quartiles. */
    String spread(int decimals) {
        return values.length == 1
                ? brief(decimals)
                : "%s (%s to %s)"
                        .formatted(brief(decimals), number(percentile(25), decimals), number(percentile(75), decimals));
    }

    static String number(double value, int decimals) {
        return String.format(Locale.ROOT, "%,." + decimals + "f", value);
    }
}
