package dev.kvetch.model.metric;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A frame's distributions, each at the ordinal of its signal. */
sealed interface FrameDistributions {
    /** Null when the signal is absent. */
    @Nullable
    Distribution get(int place);

    boolean has(int place);

    /** Without making anything on the way. */
    void addTo(Distribution.Total total, int place);

    static Packed pack(@Nullable Distribution[] all) {
        int present = 0;
        int parts = 0;
        int size = 0;
        for (int place = 0; place < all.length; place++) {
            Distribution one = all[place];
            present |= one == null ? 0 : 1 << place;
            for (int part = 0; one != null && part < one.parts().size(); part++) {
                parts++;
                int own = one.parts().get(part).packedSize();
                size += 1 + PackedNumbers.size(own) + own;
            }
        }
        if (present == 0) {
            return Packed.NONE;
        }
        Packed packed = new Packed(present, new double[parts][], new byte[size]);
        int next = 0;
        int at = 0;
        for (int place = 0; place < all.length; place++) {
            Distribution one = all[place];
            for (int part = 0; one != null && part < one.parts().size(); part++) {
                Histogram histogram = one.parts().get(part);
                packed.bounds[next++] = histogram.bounds();
                packed.data[at] = (byte) place;
                at = histogram.pack(packed.data, PackedNumbers.put(packed.data, at + 1, histogram.packedSize()));
            }
        }
        return packed;
    }

    /**
     * All in one array, since four objects for each histogram would be most of the heap and of the collector's work. Each
     * histogram follows its signal's place and its own size.
     */
    final class Packed implements FrameDistributions {
        private static final Packed NONE = new Packed(0, new double[0][], new byte[0]);

        private final int present;
        private final double[][] bounds;
        private final byte[] data;

        private Packed(int present, double[][] bounds, byte[] data) {
            this.present = present;
            this.bounds = bounds;
            this.data = data;
        }

        @Override
        public @Nullable Distribution get(int place) {
            Distribution found = has(place) ? Distribution.EMPTY : null;
            for (int part = 0, at = 0;
                    found != null && part < bounds.length && data[at] <= place;
                    at = end(at), part++) {
                if (data[at] == place) {
                    found = found.plus(
                            new Distribution(List.of(Histogram.unpack(bounds[part], data, start(at), end(at)))));
                }
            }
            return found;
        }

        @Override
        public boolean has(int place) {
            return (present & 1 << place) != 0;
        }

        @Override
        public void addTo(Distribution.Total total, int place) {
            for (int part = 0, at = 0; part < bounds.length && data[at] <= place; at = end(at), part++) {
                if (data[at] == place) {
                    total.of(bounds[part]).add(data, start(at), end(at));
                }
            }
        }

        private int start(int at) {
            return PackedNumbers.next(data, at + 1);
        }

        private int end(int at) {
            return start(at) + (int) PackedNumbers.get(data, at + 1);
        }
    }

    /** Holds on to the frames of a short-lived sum, and adds a distribution up only if it is asked for. */
    final class Lazy implements FrameDistributions {
        private final FrameDistributions[] parts;
        private final @Nullable Distribution[] sums = new Distribution[Signal.DISTRIBUTIONS];

        Lazy(FrameDistributions[] parts) {
            this.parts = parts;
        }

        @Override
        public @Nullable Distribution get(int place) {
            // A distribution is immutable, so two threads that race only do the work twice.
            if (sums[place] == null && has(place)) {
                Distribution.Total total = new Distribution.Total();
                for (FrameDistributions part : parts) {
                    part.addTo(total, place);
                }
                sums[place] = total.distribution();
            }
            return sums[place];
        }

        @Override
        public boolean has(int place) {
            for (FrameDistributions part : parts) {
                if (part.has(place)) {
                    return true;
                }
            }
            return false;
        }

        @Override
        public void addTo(Distribution.Total total, int place) {
            Distribution sum = get(place);
            if (sum != null) {
                total.add(sum);
            }
        }

        Packed packed() {
            for (int place = 0; place < sums.length; place++) {
                sums[place] = get(place);
            }
            return pack(sums);
        }
    }
}
