package dev.kvetch.ui.screen.gpus;

import java.util.ArrayList;
import java.util.List;

/** Hosts side by side in rows, each a block of square tiles, with the largest tiles that fit. */
record HostLayout(double tile, List<Block> blocks, double height) {
    static final double LARGEST = 46;
    private static final double SMALLEST = 3;

    /** Smaller tiles leave no room for the hosts' names. */
    private static final double LEAST_NAMED = 13;

    private static final double NAME_HEIGHT = 15;
    private static final double NAME_WIDTH = 64;

    /** {@code y} is the top of its tiles, and its name stands above that. */
    record Block(double x, double y, double width, int columns) {}

    /** @param counts the GPUs of each host */
    static HostLayout fit(List<Integer> counts, double width, double mostHeight) {
        HostLayout layout = with(LARGEST, counts, width);
        while (layout.height > mostHeight && layout.tile > SMALLEST) {
            layout = with(layout.tile - 1, counts, width);
        }
        return layout;
    }

    boolean hasNames() {
        return tile >= LEAST_NAMED;
    }

    double x(int host, int place) {
        return blocks.get(host).x + place % blocks.get(host).columns * tile;
    }

    double y(int host, int place) {
        return blocks.get(host).y + Math.floorDiv(place, blocks.get(host).columns) * tile;
    }

    private static HostLayout with(double tile, List<Integer> counts, double width) {
        boolean named = tile >= LEAST_NAMED;
        double head = named ? NAME_HEIGHT : 0;
        double gap = Math.max(2, Math.rint(tile / 3));
        List<Block> blocks = new ArrayList<>();
        double x = 0;
        double top = 0;
        double bottom = 0;
        for (int count : counts) {
            int columns = Math.max(1, Math.min(count, (int) (width / tile)));
            double wide = Math.max(named ? NAME_WIDTH : 0, columns * tile);
            if (x > 0 && x + wide > width) {
                x = 0;
                top = bottom + Math.rint(gap / 2);
            }
            blocks.add(new Block(x, top + head, wide, columns));
            bottom = Math.max(bottom, top + head + Math.ceil((double) count / columns) * tile);
            x += wide + gap;
        }
        return new HostLayout(tile, blocks, bottom);
    }
}
