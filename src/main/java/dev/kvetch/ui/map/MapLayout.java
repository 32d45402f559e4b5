package dev.kvetch.ui.map;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.geometry.Point2D;
import javafx.geometry.Rectangle2D;

/**
 * Where the map's boxes and tiles lie. All replicas get the largest tile with which the map fits, and a tile with a name is widened to fill its row.
 *
 * @param height more than was offered only when the smallest tiles do not fit
 */
record MapLayout(Size size, Rectangle2D origin, List<Box> boxes, double height) {
    static final double HEADER = 24;

    private static final double PADDING = 8;
    private static final double LANE_GAP = 6;

    /** Room for an edge and its traffic. */
    private static final double EDGE = 92;

    private static final double ORIGIN_WIDTH = 76;
    private static final double ROUTERS_WIDTH = 168;
    private static final double NARROWEST_BOX = 330;

    enum Size {
        LARGEST(260, 92, 8),
        LARGE(196, 72, 6),
        MEDIUM(148, 42, 5),
        NAMED(112, 24, 4),
        NARROW(66, 22, 3),
        SQUARE(22, 22, 3),
        SMALL(15, 15, 2),
        TINY(10, 10, 1),
        DOT(6, 6, 1);

        final double width;
        final double height;
        final double gap;

        Size(double width, double height, double gap) {
            this.width = width;
            this.height = height;
            this.gap = gap;
        }

        boolean hasName() {
            return compareTo(SQUARE) < 0;
        }
    }

    /** @param from where its edge begins; none for the routers, which are the origin themselves */
    record Box(
            DeploymentMap.Group group,
            Rectangle2D bounds,
            Size size,
            List<Rectangle2D> tiles,
            Optional<Point2D> from) {}

    static MapLayout of(DeploymentMap map, double width, double height) {
        return Stream.of(Size.values())
                .map(size -> with(size, map, width, 0))
                .filter(layout -> layout.height <= height)
                .findFirst()
                .map(tight -> with(tight.size, map, width, height))
                .orElseGet(() -> with(Size.DOT, map, width, 0));
    }

    /** The height that gives each replica a tile of this size. */
    static double heightWith(Size size, DeploymentMap map, double width) {
        return with(size, map, width, 0).height;
    }

    /** @param room the height in which it is centred, where it is less */
    private static MapLayout with(Size size, DeploymentMap map, double width, double room) {
        double originWidth = map.routers().isPresent() ? ROUTERS_WIDTH : ORIGIN_WIDTH;
        double left = originWidth + EDGE;
        List<Double> heights = map.lanes().stream()
                .map(lane -> lane.groups().stream()
                        .mapToDouble(group -> heightOf(group, size, boxWidth(lane, width - left)))
                        .max()
                        .orElse(0))
                .toList();
        double lanes =
                Math.max(0, heights.stream().mapToDouble(one -> one + LANE_GAP).sum() - LANE_GAP);
        Size ofRouters =
                map.routers().filter(routers -> routers.tiles().size() > 2).isPresent() ? Size.SQUARE : Size.MEDIUM;
        double originHeight = map.routers()
                .map(routers -> heightOf(routers, ofRouters, originWidth))
                .orElse(30.0);
        double whole = Math.max(room, Math.max(lanes, originHeight));
        Rectangle2D origin = new Rectangle2D(0, Math.rint((whole - originHeight) / 2), originWidth, originHeight);
        List<Box> boxes = new ArrayList<>();
        map.routers()
                .ifPresent(routers -> boxes.add(box(routers, origin, ofRouters, ofRouters.width, Optional.empty())));
        double tileWidth = tileWidth(size, map, width - left);
        double y = Math.rint((whole - lanes) / 2);
        for (int i = 0; i < heights.size(); i++) {
            DeploymentMap.Lane lane = map.lanes().get(i);
            double middle = y + heights.get(i) / 2;
            // Traffic that passes no watched router comes in from the left, just before its box.
            Point2D from = lane.routed() || map.routers().isEmpty()
                    ? new Point2D(originWidth, whole / 2)
                    : new Point2D(originWidth + 2 * PADDING, middle);
            double x = left;
            for (DeploymentMap.Group group : lane.groups()) {
                double needed =
                        Math.max(NARROWEST_BOX, group.tiles().size() * (tileWidth + size.gap) - size.gap + 2 * PADDING);
                Rectangle2D bounds =
                        new Rectangle2D(x, y, Math.min(needed, boxWidth(lane, width - left)), heights.get(i));
                boxes.add(box(group, bounds, size, tileWidth, Optional.of(from)));
                from = new Point2D(bounds.getMaxX(), middle);
                x = bounds.getMaxX() + EDGE;
            }
            y += heights.get(i) + LANE_GAP;
        }
        boolean tooWide =
                map.lanes().stream().anyMatch(lane -> boxWidth(lane, width - left) < size.width + 2 * PADDING);
        return new MapLayout(size, origin, List.copyOf(boxes), tooWide && size != Size.DOT ? Double.MAX_VALUE : whole);
    }

    /** The same for all, and as much as the fullest row allows. */
    private static double tileWidth(Size size, DeploymentMap map, double width) {
        return map.lanes().stream()
                .filter(lane -> size.hasName())
                .flatMapToDouble(lane -> lane.groups().stream().mapToDouble(group -> {
                    double box = boxWidth(lane, width);
                    int inRow = Math.min(group.tiles().size(), across(size, box));
                    return Math.max(size.width, Math.floor((box - 2 * PADDING + size.gap) / inRow - size.gap));
                }))
                .min()
                .orElse(size.width);
    }

    private static double boxWidth(DeploymentMap.Lane lane, double width) {
        return Math.max(
                2 * PADDING + 1, Math.floor((width + EDGE) / lane.groups().size() - EDGE));
    }

    private static int across(Size size, double width) {
        return Math.max(1, (int) ((width - 2 * PADDING + size.gap) / (size.width + size.gap)));
    }

    private static double heightOf(DeploymentMap.Group group, Size size, double width) {
        double rows = Math.ceil((double) group.tiles().size() / across(size, width));
        return HEADER + rows * (size.height + size.gap) - size.gap + PADDING;
    }

    private static Box box(
            DeploymentMap.Group group, Rectangle2D bounds, Size size, double tileWidth, Optional<Point2D> from) {
        int across = across(size, bounds.getWidth());
        return new Box(
                group,
                bounds,
                size,
                IntStream.range(0, group.tiles().size())
                        .mapToObj(i -> new Rectangle2D(
                                bounds.getMinX() + PADDING + (i % across) * (tileWidth + size.gap),
                                bounds.getMinY() + HEADER + Math.floorDiv(i, across) * (size.height + size.gap),
                                tileWidth,
                                size.height))
                        .toList(),
                from);
    }
}
